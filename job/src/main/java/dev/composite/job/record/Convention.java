package dev.composite.job.record;

import java.util.function.Supplier;

/** Which of two conventions a column, a file or a source follows. */
enum Convention {
  /** A decimal point, or the day first. */
  FIRST,
  SECOND,
  /** Nothing tells. */
  UNTOLD,
  /** Both occur. */
  MIXED;

  /** What a cell shows by having a reading under only one of them. */
  static Convention shownBy(boolean fitsFirst, boolean fitsSecond) {
    if (fitsFirst == fitsSecond) {
      return UNTOLD;
    }
    return fitsFirst ? FIRST : SECOND;
  }

  /** What this sign and another say together. */
  Convention and(Convention other) {
    if (this == UNTOLD || this == other) {
      return other;
    }
    return other == UNTOLD ? this : MIXED;
  }

  Convention or(Supplier<Convention> fallback) {
    return this == UNTOLD ? fallback.get() : this;
  }
}
