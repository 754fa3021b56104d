package dev.composite.config.gate;

import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The shrinking check and the mass removal check, on one window.
 *
 * @param share null where the mass removal check is off
 * @param truncated the Kafka sources that have lost their beginning to retention
 * @param emptiesATarget whether no row would be left, and a target takes the whole table
 */
public record RemovalCheck(
    @Nullable BigDecimal share,
    List<String> truncated,
    boolean emptiesATarget,
    List<Shrinkage> shrunk) {

  /** What trips when some of the published rows are removed. */
  public Optional<Breach.Removal> breach(long removed, long rows, boolean byBuild) {
    boolean tooMany =
        share != null
            && BigDecimal.valueOf(removed).compareTo(share.multiply(BigDecimal.valueOf(rows))) > 0;
    List<String> suspects = byBuild && removed > 0 ? truncated : List.of();
    return tooMany || !suspects.isEmpty() || (emptiesATarget && removed > 0) || !shrunk.isEmpty()
        ? Optional.of(
            new Breach.Removal(removed, rows, tooMany ? share : null, suspects, shrunk, 0))
        : Optional.empty();
  }
}
