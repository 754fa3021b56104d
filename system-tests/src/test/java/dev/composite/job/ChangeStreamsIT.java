package dev.composite.job;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.table.ActivityCode;
import dev.composite.config.value.Value;
import dev.composite.servers.KafkaServer;
import dev.composite.store.activity.Activity;
import dev.composite.testkit.Patience;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Change events in topics, and what retention takes from them. JSON has single quotes here. */
class ChangeStreamsIT {
  private static final String UNAVAILABLE = "__debezium_unavailable_value";

  @TempDir private Path folder;
  private final List<ProducerRecord<String, String>> unsent = new ArrayList<>();
  private KafkaServer kafka;
  private TestTable table;
  private String topic;
  private long clock = System.currentTimeMillis();

  @BeforeEach
  void open() throws Exception {
    kafka = KafkaServer.shared();
    table = new TestTable(folder).serial();
    table.write("connections.yaml", kafka.connection("bus"));
  }

  @AfterEach
  void close() throws Exception {
    table.close();
  }

  @Test
  void theMessageKeyFindsTheRowOfADeleteOrAKeyChange() throws Exception {
    topic = kafka.newTopic(3);
    table.tuned(TestTable.CRAMPED, 2);
    // A filler for the key, which is another row's; then a default, replayed.
    event(1, "c", 0, "stays");
    event(2, "c", 20, "deleted");
    delete(2, 0);
    event(3, "c", 30, "deleted");
    event(4, "c", 7, "stays");
    delete(3, 7);
    delete(3, 7);
    // A key change, replayed from the create.
    for (int replay = 0; replay < 2; replay++) {
      event(5, "c", 50, "moved");
      event(5, "u", 51, UNAVAILABLE);
    }
    // Two rows swap keys, and a third borrows one.
    event(6, "c", 60, "six");
    event(7, "c", 70, "seven");
    event(6, "u", 70, "six");
    event(7, "u", 60, "seven");
    event(8, "c", 60, "borrowed");
    send("{'id': 8}", null);
    // Under REPLICA IDENTITY USING INDEX, the filler is in the message key.
    event(9, "c", 90, "deleted");
    delete(0, 90);
    // Rows that share a message key.
    event(10, "c", 100, "shared");
    event(10, "c", 101, "deleted");
    event(10, "c", 102, "shared");
    event(10, "u", 100, "updated");
    delete(10, 101);
    send(null, "{'op': 't'}");

    Activity activity = build("format: debezium, key: [sku]", "sku", "doc");

    assertThat(rows())
        .containsExactlyInAnyOrder(
            "0|stays", "7|stays", "51|moved", "70|six", "60|seven", "100|updated", "102|shared");
    assertThat(errors(activity)).singleElement().asString().contains("truncate", "one partition");
  }

  @Test
  void aTruncateRemovesEarlierRowsAndADeleteWithoutAMessageKeyMustAgree() throws Exception {
    topic = kafka.newTopic(1);
    for (int id = 1; id < 50; id++) {
      event(id, "r", id, "truncated");
    }
    send(null, "{'op': 't'}");
    event(1, "c", 2, "later");
    send("{'id': 2}", "{'id': 2, 'sku': 3, 'doc': 'flat', '__deleted': 'false'}");
    send("{'id': 2}", "{'id': 2, 'sku': 0, 'doc': '', '__deleted': 'true'}");
    send(null, "{'op': 'c', 'after': {'id': 3, 'sku': 0, 'doc': 'stays'}}");
    send(null, "{'op': 'd', 'before': {'id': 4, 'sku': 0}}");

    Activity activity = build("format: debezium, key: [sku]", "sku", "doc");

    assertThat(rows()).containsExactlyInAnyOrder("2|later", "0|stays");
    assertThat(errors(activity)).singleElement().asString().contains("offset 54", "IDENTITY FULL");
  }

  @Test
  void plainRowsAreUnwrappedAndDeletedUnlessTheDefinitionReadsThoseParts() throws Exception {
    topic = kafka.newTopic(1);
    String wrapped =
        """
        {'schema': {'type': 'struct', 'fields': [{'field': 'day', 'type': 'int32',
          'name': 'org.apache.kafka.connect.data.Date'}]},
         'payload': {'id': %d, 'day': 1, '__deleted': '%s'}}
        """;
    send("1", wrapped.formatted(1, false));
    send("2", wrapped.formatted(2, false));
    send("2", wrapped.formatted(2, true));

    build("format: json", "id", "day");
    assertThat(rows()).containsExactly("1|1970-01-02");

    build("format: json", "payload.id", "payload.day");
    assertThat(rows()).containsExactlyInAnyOrder("1|1", "2|1");
  }

  @Test
  void recordsThatRetentionTookFromAStoppedJobAreListedUntilARebuild() throws Exception {
    topic = kafka.newTopic(1);
    send("1", "{'id': 1}");
    define("format: json", "id");
    runUntil(List.of("1"));
    send("1", null);
    send("2", "{'id': 2}");
    flush();
    kafka
        .admin()
        .deleteRecords(Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(2)))
        .all()
        .get();

    runUntil(List.of("1", "2"));
    send("3", "{'id': 3}");
    runUntil(List.of("1", "2", "3"));

    assertThat(table.activity().errors())
        .singleElement()
        .satisfies(
            lost -> {
              assertThat(lost.topic().code()).isEqualTo(ActivityCode.RECORDS_LOST);
              assertThat(lost.message()).contains("offsets 1 to 1 of partition 0", "recompute");
            });
    send("1", "{'id': 1}");
    flush();
    Activity rebuilt = table.build();
    assertThat(rebuilt.errors()).isEmpty();
    assertThat(rebuilt.assumptions()).singleElement().asString().contains("retention");
  }

  @Test
  void tombstonesThatCompactionTookFromAStoppedJobAreListed() throws Exception {
    topic =
        kafka.create(
            kafka.newName(),
            1,
            Map.of(
                "cleanup.policy", "compact",
                "segment.ms", "1",
                "min.cleanable.dirty.ratio", "0",
                "delete.retention.ms", "1"));
    send("1", "{'id': 1}");
    define("format: json", "id");
    runUntil(List.of("1"));
    send("1", null);
    Patience.waitUntil("the tombstone is compacted away")
        .until(
            () -> {
              clock = System.currentTimeMillis();
              send("2", "{'id': 2}");
              flush();
              return kafka.read(topic).stream().noneMatch(record -> record.key().equals("1"));
            });

    runUntil(List.of("1", "2"));

    assertThat(errors(table.activity())).singleElement().asString().contains("delete.retention.ms");
    assertThat(table.build().errors()).isEmpty();
    assertThat(rows()).containsExactly("2");
  }

  private void event(int id, String operation, int sku, String doc) {
    send(
        "{'id': %d}".formatted(id),
        "{'op': '%s', 'after': {'id': %d, 'sku': %d, 'doc': '%s'}}"
            .formatted(operation, id, sku, doc));
  }

  private void delete(int id, int sku) {
    String key = "{'id': %d}".formatted(id);
    send(key, "{'op': 'd', 'before': {'id': %d, 'sku': %d, 'doc': ''}}".formatted(id, sku));
    send(key, null);
  }

  private void send(String key, String value) {
    unsent.add(new ProducerRecord<>(topic, null, clock++, json(key), json(value)));
  }

  private static String json(String text) {
    return text == null ? null : text.replace('\'', '"');
  }

  private void flush() throws Exception {
    kafka.send(unsent);
    unsent.clear();
  }

  private void define(String properties, String... fields) throws IOException {
    table.define(
        "sources: [{alias: s, connection: bus, topic: %s, %s}]\ncolumns:\n%s"
            .formatted(
                topic,
                properties,
                Stream.of(fields)
                    .map(
                        field ->
                            "  - {name: %s, from: s.%s}\n"
                                .formatted(field.replace('.', '_'), field))
                    .collect(joining())));
  }

  private Activity build(String properties, String... fields) throws Exception {
    flush();
    define(properties, fields);
    return table.build();
  }

  private void runUntil(List<String> expected) throws Exception {
    flush();
    try (Probe probe = new Probe()) {
      table.run(probe);
      table.await("it has " + expected, () -> rows().equals(expected));
      table.stop();
    }
  }

  private List<String> rows() {
    return table.rows().stream()
        .map(row -> row.values().stream().map(Value::text).collect(joining("|")))
        .sorted()
        .toList();
  }

  private static List<String> errors(Activity activity) {
    return activity.errors().stream()
        .flatMap(error -> error.samples().stream())
        .map(Activity.Item::line)
        .toList();
  }
}
