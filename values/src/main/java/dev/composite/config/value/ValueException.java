package dev.composite.config.value;

/** A value cannot be used as asked. It has no stack trace, since every row may raise one. */
public final class ValueException extends RuntimeException {
  private final String reason;

  public ValueException(String reason) {
    super(reason, null, false, false);
    this.reason = reason;
  }

  public String reason() {
    return reason;
  }
}
