package dev.composite.cli;

import dev.composite.cli.process.ExitStatus;
import dev.composite.config.workspace.DefinitionFile;
import dev.composite.store.Store;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "build",
    description = "Builds the table from what its sources hold now, and shows it.")
final class BuildCommand extends JobCommand {
  @Option(
      names = "--fresh",
      description = "Forget what sources with `read: changes` have read before.")
  private boolean fresh;

  @Override
  int run(Invocation invocation, Store store, Engine engine) throws Exception {
    Builds builds = new Builds(invocation, store, engine);
    int status = ExitStatus.DONE;
    for (DefinitionFile file : invocation.workspace().selected()) {
      builds.build(file, fresh);
      status = Math.max(status, builds.report(file));
    }
    return status;
  }
}
