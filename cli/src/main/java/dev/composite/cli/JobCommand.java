package dev.composite.cli;

import dev.composite.cli.process.ExitStatus;
import dev.composite.host.local.EmbeddedFlink;
import dev.composite.host.supervise.JobStarter;
import dev.composite.store.Store;
import picocli.CommandLine.Mixin;

/** A command that may run Flink jobs that publish. */
abstract class JobCommand extends WorkspaceCommand {
  @Mixin private ParallelismOption parallelism;

  /** Called only with valid definitions. Returns the exit status. */
  abstract int run(Invocation invocation, JobStarter starter) throws Exception;

  @Override
  final boolean runsJobs() {
    return true;
  }

  @Override
  final int run(Invocation invocation) throws Exception {
    try (EmbeddedFlink flink = parallelism.flinkFor(invocation)) {
      if (!invocation.checkDefinitions()) {
        return ExitStatus.BAD_USAGE;
      }
      invocation.stop().listen();
      try (Store store = Store.open(invocation.home().store())) {
        return run(invocation, invocation.starter(store, flink));
      }
    }
  }
}
