package dev.composite.config.table;

import dev.composite.config.definition.Scalars;

/** What an activity entry is about. Programs rely on these names, and they are stored. */
public enum ActivityCode implements Scalars.Code {
  UNMATCHED_KEYS(Gravity.NOTE),
  EMPTY_KEYS(Gravity.NOTE),
  DUPLICATE_KEYS(Gravity.NOTE),
  MISSING_FIELD(Gravity.NOTE),
  EXPRESSION_ERROR(Gravity.ERROR),
  INVALID_KEY(Gravity.ERROR),
  KEY_NOT_UNIQUE(Gravity.ERROR),
  BAD_RECORD(Gravity.ERROR),
  SOURCE_UNREADABLE(Gravity.FAILS),
  SCHEMA_MISMATCH(Gravity.HOLDS),
  SEVERAL_CURRENCIES(Gravity.HOLDS),
  JOIN_FANOUT_EXCEEDED(Gravity.HOLDS),
  NOT_DELIVERED(Gravity.ERROR),
  TARGET_UNREACHABLE(Gravity.FAILS),
  RECORDS_LOST(Gravity.ERROR),
  LOG_UNBOUNDED(Gravity.NOTE),
  FUTURE_UPDATED_AT(Gravity.NOTE),
  STALE_COLUMN(Gravity.NOTE),
  CHECK_FAILED(Gravity.ERROR),
  JOB_FAILING(Gravity.FAILS),
  CHANGED_SINCE_CLOSE(Gravity.NOTE);

  private enum Gravity {
    NOTE,
    ERROR,
    FAILS,
    HOLDS
  }

  private final Gravity gravity;

  ActivityCode(Gravity gravity) {
    this.gravity = gravity;
  }

  /** A note is the definition doing what it says; an error means that something is broken. */
  public boolean isNote() {
    return gravity == Gravity.NOTE;
  }

  /** Whether the table is not up to date for as long as this is listed. */
  public boolean failsTheTable() {
    return gravity == Gravity.FAILS || holdsTheRows();
  }

  /** Whether no row is published for as long as this is listed. */
  public boolean holdsTheRows() {
    return gravity == Gravity.HOLDS;
  }

  /** Whether it is listed under a target, and not under a source. */
  public boolean isAboutATarget() {
    return this == NOT_DELIVERED || this == TARGET_UNREACHABLE || this == STALE_COLUMN;
  }

  /** Whether the table's graph finds it, so that a new run lists it anew. */
  public boolean isOfTheDataflow() {
    return !isAboutATarget() && this != CHANGED_SINCE_CLOSE;
  }
}
