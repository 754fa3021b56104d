package dev.composite.cli;

import dev.composite.cli.process.ExitStatus;
import dev.composite.store.Store;
import picocli.CommandLine.Command;

@Command(
    name = "recompute",
    description = "Builds the table afresh. Beside a running job, asks that job to, and waits.")
final class RecomputeCommand extends JobCommand {
  @Override
  int run(Invocation invocation, Store store) throws Exception {
    return ExitStatus.of(new BuildOutput(invocation, store).builds().recompute());
  }
}
