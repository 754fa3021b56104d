package dev.composite.store.activity;

/** How far a target has followed its table. Programs rely on these names. */
public enum TargetState {
  /** It has every published row. */
  LEVEL,
  /** It has yet to be sent the latest version. */
  BEHIND,
  /** It has been sent the latest version, and lacks the rows that it refused. */
  ROWS_REFUSED,

  UNREACHABLE;

  public String label() {
    return switch (this) {
      case LEVEL -> "level";
      case BEHIND -> "behind";
      case ROWS_REFUSED -> "lacks rows that it refused";

      case UNREACHABLE -> "cannot be written";
    };
  }
}
