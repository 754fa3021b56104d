package dev.composite.cli;

import dev.composite.host.failure.Refusal;
import picocli.CommandLine.Option;

/** A command that may run Flink jobs over whole sources. */
abstract class FlinkCommand extends WorkspaceCommand {
  private static final int MOST_BY_DEFAULT = 4;
  private static final int MOST = 16;

  @Option(
      names = "--parallelism",
      paramLabel = "N",
      description = "Subtasks for each operator. Default: the number of cores, at most 4.")
  private int parallelism = Math.min(MOST_BY_DEFAULT, Runtime.getRuntime().availableProcessors());

  @Override
  final boolean runsJobs() {
    return true;
  }

  @Override
  final int parallelism() {
    if (parallelism < 1 || parallelism > MOST) {
      throw Refusal.badInput("--parallelism must be from 1 to " + MOST + ".");
    }
    return parallelism;
  }
}
