package dev.composite.config.gate;

import java.math.BigDecimal;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What earlier jobs and people's decisions have left in the store for the checks.
 *
 * @param counts of the published table
 * @param ratio the last that a person approved
 */
public record Baseline(
    @Nullable Counts counts, @Nullable ApprovedRatio ratio, @Nullable OpenReview review) {
  public static final Baseline NONE = new Baseline(null, null, null);

  public record ApprovedRatio(String join, BigDecimal ratio) {
    /** Empty unless the ratio is what had to be approved. */
    public static Optional<ApprovedRatio> of(Breach approved) {
      return approved instanceof Breach.Fanout fanout && fanout.exceedsRatio()
          ? Optional.of(new ApprovedRatio(fanout.join(), fanout.ratio()))
          : Optional.empty();
    }
  }

  /** A review whose changes are still held. If it is approved, the breach is what was approved. */
  public record OpenReview(long number, Breach breach, boolean approved) {
    public boolean allows(Breach now) {
      return approved && now.staysWithin(breach);
    }
  }

  /**
   * As it will be once the store has heard that the review with a number was answered. An approved
   * ratio becomes the threshold only then, since until then it covers just what was shown.
   */
  public Baseline afterAnswering(long number) {
    return review != null && review.number() <= number && review.approved()
        ? ApprovedRatio.of(review.breach())
            .map(raised -> new Baseline(counts, raised, review))
            .orElse(this)
        : this;
  }

  /** The definition's threshold, or what an approval has raised it to. */
  public BigDecimal threshold(String join, BigDecimal defined) {
    return ratio == null || !ratio.join().equals(join) || defined.signum() == 0
        ? defined
        : defined.max(ratio.ratio().multiply(Breach.LEEWAY));
  }
}
