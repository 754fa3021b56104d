package dev.composite.cli.process;

/** Ends a command with a message that says all there is to say. */
public final class CommandFailure extends RuntimeException {
  private final int exitStatus;

  public CommandFailure(String message, int exitStatus) {
    super(message, null, false, false);
    this.exitStatus = exitStatus;
  }

  public static CommandFailure usage(String message) {
    return new CommandFailure(message, ExitStatus.BAD_USAGE);
  }

  public static CommandFailure failed(String message) {
    return new CommandFailure(message, ExitStatus.FAILED);
  }

  public int exitStatus() {
    return exitStatus;
  }
}
