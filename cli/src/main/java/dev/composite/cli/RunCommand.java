package dev.composite.cli;

import dev.composite.cli.process.ExitStatus;
import dev.composite.store.Store;
import picocli.CommandLine.Command;

@Command(
    name = "run",
    description = "Follows the sources until stopped, resuming from the last checkpoint.")
final class RunCommand extends JobCommand {
  @Override
  int run(Invocation invocation, Store store, Engine engine) throws Exception {
    try (Supervisor supervisor = new Supervisor(invocation, store, engine)) {
      supervisor.runUntilStopped();
    }
    invocation.terminal().say("Stopped. The next `composite run` resumes from here.");
    return ExitStatus.DONE;
  }
}
