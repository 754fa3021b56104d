package dev.composite.config.gate;

import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The mass removal check.
 *
 * @param share null where it is off
 * @param truncated the Kafka sources that have lost their beginning to retention
 */
public record RemovalCheck(@Nullable BigDecimal share, List<String> truncated) {

  public boolean applies(boolean toBuild) {
    return share != null || (toBuild && !truncated.isEmpty());
  }

  /** What trips when some of the published rows are removed. */
  public Optional<Breach.Removal> breach(long removed, long rows, boolean byBuild) {
    boolean tooMany =
        share != null
            && BigDecimal.valueOf(removed).compareTo(share.multiply(BigDecimal.valueOf(rows))) > 0;
    List<String> suspects = byBuild && removed > 0 ? truncated : List.of();
    return tooMany || !suspects.isEmpty()
        ? Optional.of(new Breach.Removal(removed, rows, tooMany ? share : null, suspects))
        : Optional.empty();
  }
}
