package dev.composite.config.connection;

/** A connection cannot be used. The message names it, the cause and the mend. */
public class ConnectionException extends RuntimeException {

  public ConnectionException(String reason) {
    super(reason, null, false, false);
  }

  public String reason() {
    return String.valueOf(getMessage());
  }
}
