package dev.composite.bench;

import static java.util.Objects.requireNonNull;

import dev.composite.config.value.Json;
import dev.composite.servers.KafkaServer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.apache.kafka.clients.producer.ProducerRecord;

/** The chain's changes in topics of their own, and the table that they should give. */
final class ChainTopics {
  private static final int SENT_AT_A_TIME = 20_000;

  final KafkaServer kafka = KafkaServer.shared();
  final Workload workload;
  private final Map<String, String> topics = new HashMap<>();
  private final Map<String, Map<Long, Row>> sources = new HashMap<>();

  ChainTopics(Workload chain) throws Exception {
    workload = chain;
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
    Map<Long, Row> rows = rowsOf(feed.name());
    changes.forEach(
        row ->
            rows.compute(
                number(row, 0), (id, earlier) -> row.getKind() == RowKind.DELETE ? null : row));
    kafka.send(changes.stream().map(row -> message(feed, row)).toList());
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
    for (Row line : rowsOf("lines").values()) {
      Row order = rowsOf("orders").get(number(line, 1));
      Row customer = order == null ? null : rowsOf("customers").get(number(order, 1));
      if (customer != null) {
        checksum =
            checksum.plus(
                Checksum.hash(
                    Stream.of(
                        number(line, 0), number(line, 2), number(line, 1), customer.getField(1))));
      }
    }
    return checksum;
  }

  private Map<Long, Row> rowsOf(String feed) {
    return requireNonNull(sources.get(feed));
  }

  private ProducerRecord<String, String> message(Feed feed, Row row) {
    Map<String, Object> fields = new LinkedHashMap<>();
    Stream.of(feed.type().getFieldNames())
        .forEach(field -> fields.put(field, row.getField(fields.size())));
    return new ProducerRecord<>(
        topicOf(feed),
        "{\"id\":" + row.getField(0) + "}",
        row.getKind() == RowKind.DELETE ? null : Json.write(fields));
  }

  private static long number(Row row, int field) {
    return row.<Long>getFieldAs(field);
  }
}
