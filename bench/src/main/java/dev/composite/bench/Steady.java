package dev.composite.bench;

import dev.composite.servers.TestDatabase;
import java.time.Duration;
import java.util.Locale;

/**
 * Updates the end-to-end chain at a steady rate, with a window of a second, and watches what grows.
 */
record Steady(Setup setup, Workload chain) {
  private static final long MEGABYTE = 1 << 20;
  private static final Duration IDLE = Duration.ofSeconds(20);

  void run(long rate, int minutes) throws Exception {
    ChainTopics topics = new ChainTopics(chain);
    TestDatabase store = FlinkPipelines.newStore();
    try (Destination table = new TableDestination(true);
        Pipeline job =
            new FlinkPipelines(setup, topics, Sustained.WINDOW, Setup.PARALLELISM)
                .composite(store, table)) {
      Setup.awaitTable(job, table, topics.expected());
      Load load = new Load(topics, job, table);
      for (int minute = 1; minute <= minutes; minute++) {
        load.run(rate, Duration.ofMinutes(1), Duration.ofMinutes(minutes));
        job.check();
        report(minute, load, store);
      }
      load.drain();
      reportIdle();
      job.check();
    }
  }

  private void report(long minute, Load load, TestDatabase store) {
    System.gc();
    System.out.printf(
        Locale.ROOT,
        "minute %d: %s, %d marks on their way, rows up to %d s behind; checkpoint %d MB, store %d"
            + " MB, heap %d MB%n",
        minute,
        load.takeLatencies().describe(),
        load.marksOnTheirWay(),
        load.takeStoreLag().toSeconds(),
        setup.checkpointMegabytes(),
        Long.parseLong(store.rows("SELECT pg_database_size(current_database())").get(0)) / MEGABYTE,
        (Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory()) / MEGABYTE);
  }

  private static void reportIdle() throws InterruptedException {
    Thread.sleep(IDLE.toMillis());
    Duration before = processorTime();
    Thread.sleep(IDLE.toMillis());
    System.out.printf(
        Locale.ROOT,
        "idle, with the broker: %.1f%% of a core%n",
        100.0 * processorTime().minus(before).toMillis() / IDLE.toMillis());
  }

  private static Duration processorTime() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
  }
}
