package dev.composite.cli.process;

/** Scripts rely on these. */
public final class ExitStatus {
  public static final int DONE = 0;
  public static final int FAILED = 1;
  public static final int BAD_USAGE = 2;
  public static final int HELD = 3;
  public static final int DIFFERS = 4;

  /** What shells report for a command ended by Ctrl-C. */
  public static final int INTERRUPTED = 130;

  private ExitStatus() {}

  /** A failure outweighs a review. */
  public static int worse(int first, int second) {
    return first == FAILED || second == FAILED ? FAILED : Math.max(first, second);
  }
}
