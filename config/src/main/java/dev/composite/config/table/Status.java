package dev.composite.config.table;

import dev.composite.config.gate.Breach;

/** How a table stands. Programs rely on these names. */
public enum Status {
  NOT_BUILT,
  BUILDING,
  UP_TO_DATE,
  FAILED,
  PENDING_FANOUT_REVIEW,
  PENDING_REMOVAL_REVIEW,
  REJECTED;

  public static Status pending(Breach breach) {
    return breach instanceof Breach.Fanout ? PENDING_FANOUT_REVIEW : PENDING_REMOVAL_REVIEW;
  }

  /** Whether changes are held by a review, decided or not. */
  public boolean isHeld() {
    return this == PENDING_FANOUT_REVIEW || this == PENDING_REMOVAL_REVIEW || this == REJECTED;
  }
}
