package dev.composite.bench;

import dev.composite.servers.TestDatabase;
import java.util.Optional;
import java.util.concurrent.Callable;

/**
 * The chain, from a broker into PostgreSQL. The changes are in the topics before the clock starts,
 * and it stops when the table is right.
 */
final class EndToEnd {
  private final FlinkPipelines pipelines;
  private final Checksum expected;

  EndToEnd(Setup setup, Workload chain) throws Exception {
    ChainTopics topics = new ChainTopics(chain);
    pipelines = new FlinkPipelines(setup, topics, Setup.WINDOW, Setup.PARALLELISM);
    expected = topics.expected();
  }

  Result runComposite() throws Exception {
    TestDatabase store = FlinkPipelines.newStore();
    try (Destination table = new TableDestination(true)) {
      return time(() -> pipelines.composite(store, table), table, expected);
    }
  }

  Result runSql(boolean multiJoin) throws Exception {
    try (Destination table = new TableDestination(false)) {
      return time(() -> pipelines.sql(table, multiJoin), table, expected);
    }
  }

  static Result time(Callable<Pipeline> start, Destination table, Checksum expected)
      throws Exception {
    long began = System.nanoTime();
    try (Pipeline pipeline = start.call()) {
      long foundRight = Setup.awaitTable(pipeline, table, expected);
      return new Result((foundRight - began) / 1e9, Optional.of(expected));
    }
  }
}
