package dev.composite.bench;

/** Steps up or down until one rate has passed and one has failed, and then halves the gap. */
final class RateSearch {
  private static final double STEP = 1.5;
  private static final double PRECISION = 1.15;
  private static final long LEAST_RATE = 500;

  interface Trial {
    boolean passes(long rate) throws Exception;
  }

  private RateSearch() {}

  /** Zero if none passes. */
  static long highest(long firstRate, Trial trial) throws Exception {
    long passed = 0;
    long failed = Long.MAX_VALUE;
    for (long rate = firstRate;
        failed > passed * PRECISION && rate >= LEAST_RATE;
        rate = next(passed, failed)) {
      if (trial.passes(rate)) {
        passed = rate;
      } else {
        failed = rate;
      }
    }
    return passed;
  }

  private static long next(long passed, long failed) {
    double rate;
    if (passed == 0) {
      rate = failed / STEP;
    } else if (failed == Long.MAX_VALUE) {
      rate = passed * STEP;
    } else {
      rate = Math.sqrt((double) passed * failed);
    }
    return Math.round(rate / 100) * 100;
  }
}
