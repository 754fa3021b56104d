package dev.composite.cli.process;

import dev.composite.host.build.Builds;
import dev.composite.host.failure.Refusal;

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

  public static int of(Refusal refusal) {
    return switch (refusal.reason()) {
      case BAD_INPUT, INVALID_DEFINITION -> BAD_USAGE;
      case STOPPED -> INTERRUPTED;
      default -> FAILED;
    };
  }

  public static int of(Builds.BuildResult result) {
    return switch (result) {
      case UP_TO_DATE -> DONE;
      case HELD -> HELD;
      case FAILED -> FAILED;
    };
  }
}
