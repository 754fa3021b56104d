package dev.composite.cli;

import dev.composite.cli.process.ExitStatus;
import dev.composite.store.Store;

/** A command that may run Flink jobs that publish. */
abstract class JobCommand extends FlinkCommand {
  /** Called only with valid definitions. Returns the exit status. */
  abstract int run(Invocation invocation, Store store) throws Exception;

  @Override
  final int run(Invocation invocation) throws Exception {
    if (!invocation.checkDefinitions()) {
      return ExitStatus.BAD_USAGE;
    }
    invocation.stop().listen();
    try (Store store = Store.open(invocation.home().store())) {
      return run(invocation, store);
    }
  }
}
