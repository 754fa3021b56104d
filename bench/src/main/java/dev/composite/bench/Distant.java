package dev.composite.bench;

import dev.composite.servers.Relay;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;

/**
 * The chain, from a broker into a store and a table that are slow for each connection, and not for
 * lack of CPU. Two cores cannot show that the product scales by CPU, but this shows what is serial.
 */
final class Distant {
  static final String NAME = "distant";

  private static final String SERIAL = "composite-serial";
  private static final int PARALLELISM = 8;
  private static final Duration DELAY_EACH_WAY = Duration.ofMillis(5);
  private static final long BYTES_A_SECOND = 500_000;

  private final Setup setup;
  private final ChainTopics topics;

  Distant(Setup setup, Workload chain) throws Exception {
    this.setup = setup;
    topics = new ChainTopics(chain);
  }

  /** Each contender's changes a second, in one run. */
  Map<String, Long> measure(Predicate<String> enters) throws Exception {
    Comparison.warmUp(() -> run(PARALLELISM, (bytes, beginsABurst) -> {}));
    Map<String, Long> rates = new LinkedHashMap<>();
    for (String contender : List.of(Comparison.COMPOSITE, SERIAL)) {
      if (enters.test(contender)) {
        Result result = run(contender.equals(SERIAL) ? 1 : PARALLELISM, Distant::delay);
        rates.put(contender, Math.round(topics.workload.changes() / result.seconds()));
      }
    }
    return rates;
  }

  private Result run(int parallelism, Relay.Pace pace) throws Exception {
    FlinkPipelines pipelines = new FlinkPipelines(setup, topics, Setup.WINDOW, parallelism);
    try (TableDestination table = new TableDestination(true);
        Relay toStore = new Relay(FlinkPipelines.newStore(), pace);
        Relay toTable = new Relay(table.database(), pace)) {
      table.reachThrough(toTable.database());
      return EndToEnd.time(
          () -> pipelines.composite(toStore.database(), table), table, topics.expected());
    }
  }

  private static void delay(int bytes, boolean beginsABurst) {
    long transfer = Duration.ofSeconds(bytes).dividedBy(BYTES_A_SECOND).toNanos();
    LockSupport.parkNanos(transfer + (beginsABurst ? DELAY_EACH_WAY.toNanos() : 0));
  }
}
