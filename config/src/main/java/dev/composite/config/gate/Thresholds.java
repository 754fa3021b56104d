package dev.composite.config.gate;

import java.io.Serializable;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * A definition's `gate`, with its defaults.
 *
 * @param join a fingerprint of the join, or nothing without one. Approvals and earlier counts hold
 *     only while it lasts
 * @param fanoutRatio zero turns off the ratio check and the burst check
 * @param removalShare null where it is not set, which leaves only the shrinking check
 * @param holdsEmptying whether the removal of the last rows is reviewed, whatever the share
 * @param guardsEdits whether a changed definition is checked for shrinking, as it is where a target
 *     or another composite takes the rows
 */
public record Thresholds(
    String join,
    BigDecimal fanoutRatio,
    long burstRows,
    long rowCap,
    @Nullable BigDecimal removalShare,
    boolean holdsEmptying,
    boolean guardsEdits)
    implements Serializable {
  public boolean joins() {
    return !join.isEmpty();
  }

  /** Nothing is held for review, and the cap still keeps a job from making endless rows. */
  public Thresholds withoutReviews() {
    return new Thresholds(join, BigDecimal.ZERO, burstRows, rowCap, BigDecimal.ONE, false, false);
  }

  public Thresholds guardingEdits(boolean guards) {
    return new Thresholds(
        join, fanoutRatio, burstRows, rowCap, removalShare, holdsEmptying, guards);
  }
}
