package dev.composite.bench;

/** Steps up or down until one rate has passed and one has failed, and then halves the gap. */
final class RateSearch {
  private static final double STEP = 1.3;
  private static final double PRECISION = 1.05;
  private static final long LEAST_RATE = 500;
  private static final int ROUNDED_TO = 20;

  private long next;
  private long passed;
  private long failed = Long.MAX_VALUE;

  RateSearch(long firstRate) {
    next = firstRate;
  }

  boolean hasEnded() {
    return failed <= passed * PRECISION || next < LEAST_RATE;
  }

  /** The rate to try. */
  long next() {
    return next;
  }

  /** The highest that has passed, or zero. */
  long passed() {
    return passed;
  }

  /** Whether it could still end above a rate. */
  boolean mayExceed(long rate) {
    return failed > rate;
  }

  /** Takes the result of trying the {@link #next} rate. */
  void record(boolean passes) {
    if (passes) {
      passed = next;
    } else {
      failed = next;
    }
    next = Math.round(between() / ROUNDED_TO) * ROUNDED_TO;
  }

  private double between() {
    if (passed == 0) {
      return failed / STEP;
    }
    return failed == Long.MAX_VALUE ? passed * STEP : Math.sqrt((double) passed * failed);
  }
}
