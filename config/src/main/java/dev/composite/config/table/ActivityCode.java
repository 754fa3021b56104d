package dev.composite.config.table;

/** What an activity entry is about. Programs rely on these names, and they are stored. */
public enum ActivityCode {
  UNMATCHED_KEYS,
  EMPTY_KEYS,
  DUPLICATE_KEYS,
  MISSING_FIELD,
  EXPRESSION_ERROR,
  INVALID_KEY,
  KEY_NOT_UNIQUE,
  BAD_RECORD,
  SOURCE_UNREADABLE,
  SCHEMA_MISMATCH;

  /** A note is the definition doing what it says; an error means that something is broken. */
  public boolean isNote() {
    return switch (this) {
      case UNMATCHED_KEYS, EMPTY_KEYS, DUPLICATE_KEYS, MISSING_FIELD -> true;
      case EXPRESSION_ERROR,
          INVALID_KEY,
          KEY_NOT_UNIQUE,
          BAD_RECORD,
          SOURCE_UNREADABLE,
          SCHEMA_MISMATCH ->
          false;
    };
  }

  /** Whether the table is not up to date for as long as this is listed. */
  public boolean failsTheTable() {
    return this == SOURCE_UNREADABLE || this == SCHEMA_MISMATCH;
  }
}
