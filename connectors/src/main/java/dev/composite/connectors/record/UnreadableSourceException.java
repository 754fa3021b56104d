package dev.composite.connectors.record;

/** A source cannot be read whole, so none of this read may be used. */
public final class UnreadableSourceException extends RuntimeException {
  private final String reason;

  /** The reason is one or two sentences: the cause, and the mend. */
  public UnreadableSourceException(String reason) {
    super(reason, null, false, false);
    this.reason = reason;
  }

  public String reason() {
    return reason;
  }
}
