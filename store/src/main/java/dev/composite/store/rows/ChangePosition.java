package dev.composite.store.rows;

import dev.composite.config.value.ValueException;
import java.util.List;

/**
 * How far a reader has paged through a table's changes. It makes a pass in key order through those
 * of some versions, and then another through what has been published meanwhile.
 *
 * @param after the pass has the rows whose version is after this
 * @param upTo and not after this
 * @param key the last that was read; nothing at the start
 */
public record ChangePosition(long after, long upTo, String key) {
  public static ChangePosition startingAfter(long version) {
    return new ChangePosition(version, version, "");
  }

  /**
   * Reads a place that a page has given, with the version of its row. One that names no pass is in
   * the pass through just that version. Throws a {@link ValueException} for any other place.
   */
  public static ChangePosition of(RowPages.RowPosition place, long version) {
    List<String> pass = place.sorted();
    if (pass.isEmpty()) {
      return new ChangePosition(version - 1, version, place.key());
    }
    if (pass.size() != 2 || !pass.stream().allMatch(part -> part.matches("\\d{1,18}"))) {
      throw new ValueException(
          "`cursor` is not from a page of changes. Send such a page's `next`.");
    }
    return new ChangePosition(
        Long.parseLong(pass.get(0)), Long.parseLong(pass.get(1)), place.key());
  }

  RowPages.RowPosition placeAfter(String lastKey) {
    return new RowPages.RowPosition(lastKey, List.of(String.valueOf(after), String.valueOf(upTo)));
  }

  /** What is left of this pass, and the next. */
  List<ChangePosition> passesUpTo(long version) {
    ChangePosition next = new ChangePosition(upTo, version, "");
    return after == upTo ? List.of(next) : List.of(this, next);
  }
}
