package dev.composite.job.deliver;

import java.util.OptionalLong;

/**
 * How far a target's checksum is from the store's.
 *
 * @param versions empty if only the rows were counted
 */
record Drift(long rows, OptionalLong versions) {
  static final Drift NONE = new Drift(0, OptionalLong.of(0));

  /** Whether the other has all that has been measured of this. */
  boolean isExplainedBy(Drift other) {
    return rows == other.rows && (versions.isEmpty() || versions.equals(other.versions));
  }
}
