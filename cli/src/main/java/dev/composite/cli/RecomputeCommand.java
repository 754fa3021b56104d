package dev.composite.cli;

import dev.composite.host.supervise.JobStarter;
import dev.composite.job.poll.ReadOptions;
import picocli.CommandLine.Command;

@Command(
    name = "recompute",
    description = "Builds the table afresh. Beside a running job, asks that job to, and waits.")
final class RecomputeCommand extends JobCommand {
  @Override
  int run(Invocation invocation, JobStarter starter) throws Exception {
    Builds builds = new Builds(invocation, starter);
    return builds.inDependencyOrder(
        ReadOptions.Freshness.CURRENT,
        file -> {
          if (!builds.rebuildInRunningJob(file)) {
            builds.build(file, ReadOptions.Freshness.CURRENT);
          }
        });
  }
}
