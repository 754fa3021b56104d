package dev.composite.connectors.formats;

import dev.composite.config.value.TotalLabel.Certainty;

/**
 * What speaks for a reading of a table's doubtful rows as totals. A customer's amount may equal the
 * sum of those above it by chance, so it takes two signs, and more signs than rows that fail.
 */
final class TotalEvidence {
  private static final int ENOUGH = 2;

  private long doubtfulRows;
  private long doubtfulFits;
  private long signs;
  private long certainFits;

  void seeClaim(TotalClaim claim) {
    doubtfulRows += claim.certainty() == Certainty.CERTAIN ? 0 : 1;
  }

  /** Each sum is a sign, as is a label that reads like no name, or that names its rows. */
  void seeFit(TotalClaim claim, SectionFit fit, boolean namesItsRows) {
    if (claim.certainty() == Certainty.CERTAIN) {
      certainFits++;
      return;
    }
    doubtfulFits++;
    if (fit.sums() > 0) {
      boolean namesThemInItsLabel = namesItsRows && claim.groups().isEmpty();
      signs += claim.certainty() == Certainty.LIKELY || namesThemInItsLabel ? 1 : 0;
      // That two rows have the same amount says little.
      boolean isPlain = claim.label().certainty() != Certainty.POSSIBLE || namesItsRows;
      signs += fit.rows() > 1 ? fit.sums() : (isPlain ? 1 : 0);
    }
  }

  boolean hasDoubtfulFits() {
    return doubtfulFits > 0;
  }

  /**
   * Zero if it is too little. A certain total that adds up only under one of the readings settles
   * it.
   */
  long weightAgainst(TotalEvidence asData) {
    long gained = certainFits - asData.certainFits;
    long weight = signs + ENOUGH * gained;
    return weight >= ENOUGH && (gained > 0 || weight > doubtfulRows - doubtfulFits) ? weight : 0;
  }
}
