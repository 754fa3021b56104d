package dev.composite.cli;

import dev.composite.cli.process.CommandFailure;
import dev.composite.cli.process.ExitStatus;
import dev.composite.store.Store;
import picocli.CommandLine.Option;

/** A command that may run Flink jobs. */
abstract class JobCommand extends WorkspaceCommand {
  private static final int MOST_BY_DEFAULT = 4;

  @Option(
      names = "--parallelism",
      paramLabel = "N",
      description = "Subtasks for each operator. Default: the number of cores, at most 4.")
  private int parallelism = Math.min(MOST_BY_DEFAULT, Runtime.getRuntime().availableProcessors());

  /** Called only with valid definitions. Returns the exit status. */
  abstract int run(Invocation invocation, Store store, Engine engine) throws Exception;

  @Override
  final boolean runsJobs() {
    return true;
  }

  @Override
  final int run(Invocation invocation) throws Exception {
    if (parallelism < 1 || parallelism > Engine.MOST_PARALLELISM) {
      throw CommandFailure.usage(
          "--parallelism must be from 1 to " + Engine.MOST_PARALLELISM + ".");
    }
    if (!invocation.checkDefinitions()) {
      return ExitStatus.BAD_USAGE;
    }
    invocation.stop().listen();
    try (Store store = Store.open(invocation.home().store());
        Engine engine = new Engine(invocation.home(), store, parallelism)) {
      return run(invocation, store, engine);
    }
  }
}
