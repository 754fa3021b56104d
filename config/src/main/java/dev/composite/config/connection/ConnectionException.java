package dev.composite.config.connection;

/**
 * A server cannot be used as the definition asks. The message names the connection, the cause and
 * the mend. It has no secret, and no cause that might.
 */
public final class ConnectionException extends RuntimeException {
  private final String reason;

  public ConnectionException(String reason) {
    super(reason, null, false, false);
    this.reason = reason;
  }

  public String reason() {
    return reason;
  }
}
