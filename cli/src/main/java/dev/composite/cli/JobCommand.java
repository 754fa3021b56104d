package dev.composite.cli;

import dev.composite.store.Store;

/** A command that may run Flink jobs that publish. */
abstract class JobCommand extends FlinkCommand {
  /** Called only with valid definitions. Returns the exit status. */
  abstract int run(Invocation invocation, Store store) throws Exception;

  /** Whether it is sure to run jobs, one by one. Flink can then start while the store is opened. */
  boolean onlyBuilds() {
    return false;
  }

  @Override
  final int run(Invocation invocation) throws Exception {
    invocation.requireValid();
    invocation.stop().listen();
    if (onlyBuilds()) {
      invocation.host().flink().startForOneJobAtATime();
    }
    try (Store store = invocation.host().openStore()) {
      return run(invocation, store);
    }
  }
}
