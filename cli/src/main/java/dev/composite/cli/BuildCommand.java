package dev.composite.cli;

import dev.composite.connectors.poll.ReadOptions;
import dev.composite.store.Store;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "build",
    description = "Builds the table from what its sources hold now, and shows it.")
final class BuildCommand extends JobCommand {
  @Option(
      names = "--fresh",
      description =
          "Reuse no snapshot, and forget what sources with `read: changes` have read before.")
  private boolean fresh;

  @Override
  int run(Invocation invocation, Store store, Engine engine) throws Exception {
    Builds builds = new Builds(invocation, store, engine);
    return builds.inDependencyOrder(
        fresh ? ReadOptions.Freshness.CURRENT : ReadOptions.Freshness.REUSED,
        file ->
            builds.build(
                file, fresh ? ReadOptions.Freshness.FROM_NOTHING : ReadOptions.Freshness.REUSED));
  }
}
