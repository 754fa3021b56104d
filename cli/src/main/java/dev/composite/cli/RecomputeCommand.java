package dev.composite.cli;

import dev.composite.cli.process.ExitStatus;
import dev.composite.config.workspace.DefinitionFile;
import dev.composite.store.Store;
import picocli.CommandLine.Command;

@Command(
    name = "recompute",
    description = "Builds the table afresh. Beside a running job, asks that job to, and waits.")
final class RecomputeCommand extends JobCommand {
  @Override
  int run(Invocation invocation, Store store, Engine engine) throws Exception {
    Builds builds = new Builds(invocation, store, engine);
    int status = ExitStatus.DONE;
    for (DefinitionFile file : invocation.workspace().selected()) {
      if (!builds.rebuildInRunningJob(file)) {
        builds.build(file, false);
      }
      status = Math.max(status, builds.report(file));
    }
    return status;
  }
}
