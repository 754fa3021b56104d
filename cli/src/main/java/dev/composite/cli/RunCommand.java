package dev.composite.cli;

import dev.composite.cli.process.ExitStatus;
import dev.composite.host.supervise.JobStarter;
import dev.composite.host.supervise.Supervisor;
import picocli.CommandLine.Command;

@Command(
    name = "run",
    description = "Follows the sources until stopped, resuming from the last checkpoint.")
final class RunCommand extends JobCommand {
  @Override
  int run(Invocation invocation, JobStarter starter) throws Exception {
    try (Supervisor supervisor =
        new Supervisor(invocation.path(), invocation.workspace(), starter)) {
      supervisor.runUntilStopped(invocation.stop()::await);
    }
    invocation.terminal().say("Stopped. The next `composite run` resumes from here.");
    return ExitStatus.DONE;
  }
}
