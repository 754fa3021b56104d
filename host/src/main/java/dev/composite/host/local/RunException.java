package dev.composite.host.local;

/** A job cannot be run here, or has ended. The message says all there is to say. */
public final class RunException extends RuntimeException {
  public RunException(String message) {
    super(message, null, false, false);
  }
}
