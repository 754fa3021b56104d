package dev.composite.job.deliver;

import com.fasterxml.jackson.annotation.JsonIgnore;
import java.util.List;

/**
 * A row that a target does not hold as the store has it.
 *
 * @param key the row's key, or the target's own for a row that the store knows nothing of
 * @param columns the target's names for the values that differ, if they can be told
 * @param version the one that the target holds the row at; 0 if it does not say
 */
public record Difference(
    String key, DifferenceKind kind, List<String> columns, @JsonIgnore long version) {
  public enum DifferenceKind {
    MISSING,
    /** The target has a row that the composite has not. */
    EXTRA,
    CHANGED
  }

  static Difference missing(String key) {
    return new Difference(key, DifferenceKind.MISSING, List.of(), 0);
  }
}
