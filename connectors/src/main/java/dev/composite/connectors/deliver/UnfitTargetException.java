package dev.composite.connectors.deliver;

/** A target is up, but would refuse every row until someone changes it or the definition. */
public final class UnfitTargetException extends RuntimeException {
  private final String reason;

  /** The reason gives the cause and the mend. */
  public UnfitTargetException(String reason) {
    super(reason, null, false, false);
    this.reason = reason;
  }

  public String reason() {
    return reason;
  }
}
