package dev.composite.cli;

import dev.composite.connectors.poll.ReadOptions;
import dev.composite.store.Store;
import picocli.CommandLine.Command;

@Command(
    name = "recompute",
    description = "Builds the table afresh. Beside a running job, asks that job to, and waits.")
final class RecomputeCommand extends JobCommand {
  @Override
  int run(Invocation invocation, Store store, Engine engine) throws Exception {
    Builds builds = new Builds(invocation, store, engine);
    return builds.inDependencyOrder(
        ReadOptions.Freshness.CURRENT,
        file -> {
          if (!builds.rebuildInRunningJob(file)) {
            builds.build(file, ReadOptions.Freshness.CURRENT);
          }
        });
  }
}
