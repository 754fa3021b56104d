package dev.composite.cli;

import dev.composite.cli.process.CommandFailure;
import dev.composite.host.local.EmbeddedFlink;
import picocli.CommandLine.Option;

/** The option of every command that may run Flink jobs. */
final class ParallelismOption {
  private static final int MOST_BY_DEFAULT = 4;
  private static final int MOST = 16;

  @Option(
      names = "--parallelism",
      paramLabel = "N",
      description = "Subtasks for each operator. Default: the number of cores, at most 4.")
  private int parallelism = Math.min(MOST_BY_DEFAULT, Runtime.getRuntime().availableProcessors());

  EmbeddedFlink flinkFor(Invocation invocation) {
    if (parallelism < 1 || parallelism > MOST) {
      throw CommandFailure.usage("--parallelism must be from 1 to " + MOST + ".");
    }
    return new EmbeddedFlink(invocation.home(), parallelism, invocation.cluster());
  }
}
