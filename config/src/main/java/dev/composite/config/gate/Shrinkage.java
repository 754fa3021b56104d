package dev.composite.config.gate;

import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A source, or the table, that has lost much of what it had when the table was last published.
 *
 * @param source nothing for the table
 */
public record Shrinkage(String source, long before, long after) {
  private static final BigDecimal DEFAULT_SHARE = new BigDecimal("0.5");

  /** Small tables halve all the time. */
  private static final long LEAST_LOST = 20;

  /**
   * The shrinking check.
   *
   * @param published null if the release that published the rows kept no counts
   */
  public static List<Shrinkage> find(
      Thresholds thresholds, long publishedRows, @Nullable Counts published, Counts now) {
    List<Shrinkage> all = new ArrayList<>();
    for (Counts.SourceCounts step : now.sources()) {
      for (Counts.SourceCounts earlier :
          published == null ? List.<Counts.SourceCounts>of() : published.sources()) {
        if (earlier.source().equals(step.source())) {
          all.add(new Shrinkage(step.source(), earlier.rowsRead(), step.rowsRead()));
        }
      }
    }
    all.add(new Shrinkage("", publishedRows, now.rows()));
    return all.stream().filter(candidate -> candidate.exceeds(thresholds)).toList();
  }

  boolean staysWithin(Shrinkage shown) {
    return source.equals(shown.source)
        && lost() - shown.lost() <= Breach.Removal.leeway(shown.lost(), shown.after);
  }

  public boolean exceeds(Thresholds thresholds) {
    BigDecimal share = requireNonNullElse(thresholds.removalShare(), DEFAULT_SHARE);
    return lost() >= LEAST_LOST
        && BigDecimal.valueOf(lost()).compareTo(share.multiply(BigDecimal.valueOf(before))) > 0;
  }

  private long lost() {
    return before - after;
  }
}
