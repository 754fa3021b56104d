package dev.composite.config.plan;

import dev.composite.config.value.Coercion;
import dev.composite.config.value.Need;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * One source of a plan.
 *
 * @param fields the fields in use; a {@link Slot} is a position in this list
 * @param matchFields the source's own fields in any match entry
 * @param carried the positions that joined rows need; the others end in a summary or a key
 * @param onlySummarised whether a join needs to know only that the source has rows, not which
 * @param needs the fields whose text must be read as a number or a date
 */
public record SourcePlan(
    int index,
    String alias,
    Origin origin,
    Shaping shaping,
    List<String> fields,
    List<MatchField> matchFields,
    Set<Integer> carried,
    boolean onlySummarised,
    Map<String, Set<Need>> needs)
    implements Serializable {

  public record MatchField(int position, Coercion coercion) implements Serializable {}

  public boolean isKeyed() {
    return !shaping.key().isEmpty() || origin.identifiesRows();
  }

  /**
   * The number of values that identify a row: its key, its own identity, or a hash and an
   * occurrence.
   */
  public int identityWidth() {
    return isKeyed() ? Math.max(1, shaping.key().size()) : 2;
  }
}
