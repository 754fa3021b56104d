package dev.composite.bench;

import static java.util.Objects.requireNonNull;

import dev.composite.config.value.ValueJson;
import dev.composite.servers.KafkaServer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;

/** The chain's changes in topics of their own, and the table that they should give. */
final class ChainTopics {
  private static final int SENT_AT_A_TIME = 20_000;
  private static final long NO_SALE = -1;

  /** What the load costs the broker is taken from every contender. */
  private static final Map<String, String> IN_FEW_REQUESTS =
      Map.of(
          ProducerConfig.BATCH_SIZE_CONFIG, "200000",
          ProducerConfig.LINGER_MS_CONFIG, "1000",
          ProducerConfig.MAX_IN_FLIGHT_REQUESTS_PER_CONNECTION, "1");

  final KafkaServer kafka = KafkaServer.shared();
  final Workload workload;
  private final KafkaProducer<String, String> producer = kafka.producer(IN_FEW_REQUESTS);
  private final Map<String, String> topics = new HashMap<>();

  /**
   * The lines are apart, in arrays by id, where their updates cost the garbage collector nothing.
   */
  private final Map<String, Map<Long, Row>> sources = new HashMap<>();

  private final long[] sales;
  private final long[] quantities;

  ChainTopics(Workload chain) throws Exception {
    workload = chain;
    sales = new long[Math.toIntExact(lines().rows())];
    quantities = new long[sales.length];
    for (Feed feed : chain.feeds()) {
      topics.put(feed.name(), kafka.newTopic(Setup.PARALLELISM));
      sources.put(feed.name(), new HashMap<>());
      for (int subtask = 0; subtask < Setup.PARALLELISM; subtask++) {
        for (Iterator<Row> changes = feed.of(subtask); changes.hasNext(); ) {
          List<Row> some = new ArrayList<>();
          while (changes.hasNext() && some.size() < SENT_AT_A_TIME) {
            some.add(changes.next());
          }
          send(feed, some);
        }
      }
    }
  }

  String topicOf(Feed feed) {
    return requireNonNull(topics.get(feed.name()));
  }

  Feed lines() {
    return workload.feeds().get(0);
  }

  /** Returns once the broker has them. */
  void send(Feed feed, List<Row> changes) throws InterruptedException, ExecutionException {
    changes.forEach(row -> remember(feed, row));
    KafkaServer.send(producer, changes.stream().map(row -> message(feed, row)).toList());
  }

  /** An order whose lines are in the table. */
  long anyJoinedOrder() {
    return rowsOf("orders").values().stream()
        .filter(order -> rowsOf("customers").containsKey(number(order, 1)))
        .map(order -> number(order, 0))
        .findFirst()
        .orElseThrow();
  }

  /** Of the table, after all that has been sent. */
  Checksum expected() {
    Checksum checksum = Checksum.EMPTY;
    for (int line = 0; line < sales.length; line++) {
      Row order = rowsOf("orders").get(sales[line]);
      Row customer = order == null ? null : rowsOf("customers").get(number(order, 1));
      if (customer != null) {
        checksum =
            checksum.plus(
                Checksum.hash(
                    Stream.of(line, quantities[line], sales[line], customer.getField(1))));
      }
    }
    return checksum;
  }

  private void remember(Feed feed, Row row) {
    boolean isRemoval = row.getKind() == RowKind.DELETE;
    if (feed.name().equals(lines().name())) {
      int line = Math.toIntExact(number(row, 0));
      sales[line] = isRemoval ? NO_SALE : number(row, 1);
      quantities[line] = isRemoval ? 0 : number(row, 2);
    } else {
      rowsOf(feed.name()).compute(number(row, 0), (id, earlier) -> isRemoval ? null : row);
    }
  }

  private Map<Long, Row> rowsOf(String feed) {
    return requireNonNull(sources.get(feed));
  }

  private ProducerRecord<String, String> message(Feed feed, Row row) {
    String key = "{\"id\":" + row.getField(0) + "}";
    if (row.getKind() == RowKind.DELETE) {
      return new ProducerRecord<>(topicOf(feed), key, null);
    }
    String value = ValueJson.plainObject(List.of(feed.type().getFieldNames()), Feed.valuesOf(row));
    return new ProducerRecord<>(topicOf(feed), key, value);
  }

  private static long number(Row row, int field) {
    return row.<Long>getFieldAs(field);
  }
}
