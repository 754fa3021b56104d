package dev.composite.config.table;

import dev.composite.config.definition.Scalars;

/** What an activity entry is about. Programs rely on these names, and they are stored. */
public enum ActivityCode implements Scalars.Code {
  UNMATCHED_KEYS,
  EMPTY_KEYS,
  DUPLICATE_KEYS,
  MISSING_FIELD,
  EXPRESSION_ERROR,
  INVALID_KEY,
  KEY_NOT_UNIQUE,
  BAD_RECORD,
  SOURCE_UNREADABLE,
  SCHEMA_MISMATCH,
  JOIN_FANOUT_EXCEEDED,
  NOT_DELIVERED,
  TARGET_UNREACHABLE,
  RECORDS_LOST,
  LOG_UNBOUNDED,
  FUTURE_UPDATED_AT,
  STALE_COLUMN,
  CHECK_FAILED,
  JOB_FAILING;

  /** A note is the definition doing what it says; an error means that something is broken. */
  public boolean isNote() {
    return switch (this) {
      case UNMATCHED_KEYS,
          EMPTY_KEYS,
          DUPLICATE_KEYS,
          MISSING_FIELD,
          LOG_UNBOUNDED,
          FUTURE_UPDATED_AT,
          STALE_COLUMN ->
          true;
      case EXPRESSION_ERROR,
          INVALID_KEY,
          KEY_NOT_UNIQUE,
          BAD_RECORD,
          SOURCE_UNREADABLE,
          SCHEMA_MISMATCH,
          JOIN_FANOUT_EXCEEDED,
          NOT_DELIVERED,
          TARGET_UNREACHABLE,
          RECORDS_LOST,
          CHECK_FAILED,
          JOB_FAILING ->
          false;
    };
  }

  /** Whether the table is not up to date for as long as this is listed. */
  public boolean failsTheTable() {
    return holdsTheRows()
        || this == SOURCE_UNREADABLE
        || this == TARGET_UNREACHABLE
        || this == JOB_FAILING;
  }

  /** Whether no row is published for as long as this is listed. */
  public boolean holdsTheRows() {
    return this == SCHEMA_MISMATCH || this == JOIN_FANOUT_EXCEEDED;
  }

  /** Whether it is listed under a target, and not under a source. */
  public boolean isAboutATarget() {
    return this == NOT_DELIVERED || this == TARGET_UNREACHABLE || this == STALE_COLUMN;
  }
}
