package dev.composite.store.preview;

import dev.composite.config.table.TableRow;
import dev.composite.config.value.Texts;
import dev.composite.store.rows.Changes;
import dev.composite.store.rows.RowComparison;
import dev.composite.store.rows.SampleChange;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Walks two tables in key order, and counts what would turn the first into the second. */
final class TableDifference {
  private static final int SAMPLES = 10;
  private static final int LEAST_OF_A_KIND = 3;

  private final RowComparison comparison;
  private final Predicate<String> isReviewed;
  private final List<SampleChange> samples = new ArrayList<>();
  private long inserted;
  private long updated;
  private long removed;
  private long reviewedRemovals;

  TableDifference(RowComparison comparison, Predicate<String> isReviewed) {
    this.isReviewed = isReviewed;
    this.comparison = comparison;
  }

  void walk(
      Iterator<Map.Entry<String, TableRow>> before, Iterator<Map.Entry<String, TableRow>> after) {
    Map.Entry<String, TableRow> old = next(before);
    Map.Entry<String, TableRow> current = next(after);
    while (old != null || current != null) {
      if (old != null && current != null && old.getKey().equals(current.getKey())) {
        updated += compare(old.getKey(), old.getValue(), current.getValue());
        old = next(before);
        current = next(after);
      } else if (old != null
          && (current == null || Texts.compareByCodePoint(old.getKey(), current.getKey()) < 0)) {
        removed += compare(old.getKey(), old.getValue(), null);
        reviewedRemovals += isReviewed.test(old.getKey()) ? 1 : 0;
        old = next(before);
      } else if (current != null) {
        inserted += compare(current.getKey(), null, current.getValue());
        current = next(after);
      }
    }
  }

  Changes changes() {
    return new Changes(inserted, updated, removed);
  }

  /** The removed rows that no review has shown. */
  long unforeseen() {
    return removed - reviewedRemovals;
  }

  List<SampleChange> samples() {
    return samples;
  }

  /** One if a reader would see a change, else zero. */
  private int compare(String key, @Nullable TableRow old, @Nullable TableRow current) {
    long ofItsKind = old == null ? inserted : current == null ? removed : updated;
    if (samples.size() < SAMPLES || ofItsKind < LEAST_OF_A_KIND) {
      comparison.describe(key, old, current).ifPresent(samples::add);
    }
    return comparison.contributingSources(old, current).isPresent() ? 1 : 0;
  }

  private static Map.@Nullable Entry<String, TableRow> next(
      Iterator<Map.Entry<String, TableRow>> rows) {
    return rows.hasNext() ? rows.next() : null;
  }
}
