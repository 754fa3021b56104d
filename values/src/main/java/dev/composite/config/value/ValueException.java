package dev.composite.config.value;

/** A value cannot be used as asked. It has no stack trace, since every row may raise one. */
public final class ValueException extends RuntimeException {
  public ValueException(String reason) {
    super(reason, null, false, false);
  }

  public String reason() {
    return String.valueOf(getMessage());
  }
}
