package dev.composite.config.value;

import java.util.function.Supplier;

/** Which of two conventions a column, a file or a source follows. */
public enum Convention {
  /** A decimal point, or the day first. */
  FIRST,
  SECOND,
  /** Nothing tells. */
  UNTOLD,
  /** Both occur. */
  MIXED;

  /** What a cell shows by having a reading under only one of them. */
  public static Convention shownBy(boolean fitsFirst, boolean fitsSecond) {
    if (fitsFirst == fitsSecond) {
      return UNTOLD;
    }
    return fitsFirst ? FIRST : SECOND;
  }

  /** What this sign and another say together. */
  public Convention and(Convention other) {
    if (this == UNTOLD || this == other) {
      return other;
    }
    return other == UNTOLD ? this : MIXED;
  }

  public Convention or(Supplier<Convention> fallback) {
    return this == UNTOLD ? fallback.get() : this;
  }
}
