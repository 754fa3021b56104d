package dev.composite.connectors.record;

/** A source cannot be read whole, so none of this read may be used. */
public final class UnreadableSourceException extends RuntimeException {
  private final String reason;
  private final boolean changing;

  /** The reason is one or two sentences: the cause, and the mend. */
  public UnreadableSourceException(String reason) {
    this(reason, false);
  }

  private UnreadableSourceException(String reason, boolean changing) {
    super(reason, null, false, false);
    this.reason = reason;
    this.changing = changing;
  }

  /** The source changed under the read, so another try may well succeed. */
  public static UnreadableSourceException changing(String reason) {
    return new UnreadableSourceException(reason, true);
  }

  public boolean isChanging() {
    return changing;
  }

  public String reason() {
    return reason;
  }
}
