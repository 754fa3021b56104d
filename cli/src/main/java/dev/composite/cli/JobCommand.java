package dev.composite.cli;

import dev.composite.store.Store;

/** A command that may run Flink jobs that publish. */
abstract class JobCommand extends FlinkCommand {
  /** Called only with valid definitions. Returns the exit status. */
  abstract int run(Invocation invocation, Store store) throws Exception;

  @Override
  final int run(Invocation invocation) throws Exception {
    invocation.requireValid();
    invocation.stop().listen();
    try (Store store = invocation.host().openStore()) {
      return run(invocation, store);
    }
  }
}
