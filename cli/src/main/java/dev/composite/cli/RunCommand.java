package dev.composite.cli;

import dev.composite.cli.process.ExitStatus;
import dev.composite.host.supervise.Supervisor;
import dev.composite.store.Store;
import picocli.CommandLine.Command;

@Command(
    name = "run",
    description = "Follows the sources until stopped, resuming from the last checkpoint.")
final class RunCommand extends JobCommand {
  @Override
  int run(Invocation invocation, Store store) throws Exception {
    try (Supervisor supervisor = invocation.supervisor(store)) {
      supervisor.runUntilStopped();
    }
    invocation.terminal().say("Stopped. The next `composite run` resumes from here.");
    return ExitStatus.DONE;
  }
}
