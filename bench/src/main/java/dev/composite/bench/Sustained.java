package dev.composite.bench;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Finds the highest rate of updates to a loaded chain that each contender keeps up for a minute.
 * Each has topics of its own with the same load, and must end with the table that they give.
 *
 * @param firstRate of the warm-up, and of the first trial
 */
record Sustained(Setup setup, Workload chain, long firstRate) {
  static final String TABLE = "sustained-table";
  static final String TOPIC = "sustained-topic";
  static final Duration WINDOW = Duration.ofSeconds(1);

  private static final String STREAMS = "kafka-streams";
  private static final Duration TRIAL = Duration.ofMinutes(1);

  /** By then more than 1% of a trial's marks are late. */
  private static final Duration HOPELESS = Duration.ofSeconds(10);

  private interface Contender {
    Pipeline start(FlinkPipelines pipelines) throws Exception;
  }

  /** Each contender's updates a second. */
  Map<String, Long> measure(String workload, Predicate<String> enters) throws Exception {
    Map<String, Long> rates = new LinkedHashMap<>();
    if (enters.test(Comparison.COMPOSITE)) {
      try (Destination out = destination(workload, true)) {
        rates.put(
            Comparison.COMPOSITE,
            highestRate(
                Comparison.COMPOSITE,
                out,
                flink -> flink.composite(FlinkPipelines.newStore(), out)));
      }
    }
    for (boolean multiJoin :
        enters.test(Comparison.SQL) ? List.of(true, false) : List.<Boolean>of()) {
      try (Destination out = destination(workload, false)) {
        String name = Comparison.SQL + (multiJoin ? " with its multi-join" : " with binary joins");
        rates.merge(
            Comparison.SQL, highestRate(name, out, flink -> flink.sql(out, multiJoin)), Math::max);
      }
    }
    if (workload.equals(TOPIC) && enters.test(STREAMS)) {
      try (TopicDestination out = new TopicDestination()) {
        rates.put(
            STREAMS,
            highestRate(
                STREAMS, out, flink -> new StreamsProcess(flink.topics(), out, setup.newFolder())));
      }
    }
    return rates;
  }

  private static Destination destination(String workload, boolean ofTheProduct) throws Exception {
    return workload.equals(TOPIC) ? new TopicDestination() : new TableDestination(ofTheProduct);
  }

  private long highestRate(String name, Destination destination, Contender contender)
      throws Exception {
    ChainTopics topics = new ChainTopics(chain);
    try (Pipeline pipeline =
        contender.start(new FlinkPipelines(setup, topics, WINDOW, Setup.PARALLELISM))) {
      Setup.awaitTable(pipeline, destination, topics.expected());
      Load load = new Load(topics, destination);
      trial(name + ", warming up", load, pipeline, firstRate);
      long passed = RateSearch.highest(firstRate, rate -> trial(name, load, pipeline, rate));
      Setup.awaitTable(pipeline, destination, topics.expected());
      return passed;
    }
  }

  private static boolean trial(String name, Load load, Pipeline pipeline, long rate)
      throws Exception {
    load.run(rate, TRIAL, HOPELESS);
    load.drain(pipeline);
    Latencies latencies = load.takeLatencies();
    System.err.printf(
        Locale.ROOT,
        "%s at %,d: %s, %s%n",
        name,
        rate,
        latencies.describe(),
        latencies.areSustained() ? "sustained" : "not sustained");
    return latencies.areSustained();
  }
}
