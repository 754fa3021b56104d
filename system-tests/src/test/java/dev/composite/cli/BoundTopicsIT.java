package dev.composite.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.composite.servers.KafkaServer;
import dev.composite.servers.Loopback;
import dev.composite.testkit.Patience;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.CloseableIterator;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BoundTopicsIT {
  private static final String COPY =
      """
      id: copy
      window: 50ms
      sources: [{alias: s, file: s.csv, key: [code], every: 20ms, types: {n: number}, optional: [n]}]
      key: [code]
      columns: all
      """;

  @TempDir private Path folder;
  private KafkaServer kafka;
  private Shell shell;
  private String topic;

  @BeforeEach
  void open() throws Exception {
    kafka = KafkaServer.shared();
    topic = kafka.newName();
    shell = new Shell(folder);
    shell.write("connections.yaml", kafka.connection("bus"));
  }

  @Test
  void changesAreSentOnceToACompactedTopicWithRisingVersions() throws Exception {
    bind("map: {id: code, amount: n}");
    build("code,n\nP-1,1.50\nP-2,2\n");
    build("code,n\nP-1,1.50\nP-2,2\n");
    build("code,n\nP-1,1.50\n");

    List<ConsumerRecord<String, String>> records = kafka.read(topic);
    assertThat(records)
        .extracting(
            record -> record.key() + " " + record.value().replaceFirst("\"version\":\\d+", "V"))
        .containsExactly(
            "[\"p-1\"]"
                + " {\"op\":\"upsert\",\"key\":\"[\\\"p-1\\\"]\",V,\"row\":{\"id\":\"P-1\",\"amount\":1.5},\"contributingSources\":[\"s\"]}",
            "[\"p-2\"]"
                + " {\"op\":\"upsert\",\"key\":\"[\\\"p-2\\\"]\",V,\"row\":{\"id\":\"P-2\",\"amount\":2},\"contributingSources\":[\"s\"]}",
            "[\"p-2\"]"
                + " {\"op\":\"remove\",\"key\":\"[\\\"p-2\\\"]\",V,\"row\":{\"id\":\"P-2\",\"amount\":2},\"contributingSources\":[\"s\"]}");
    assertThat(version(records.get(2))).isGreaterThan(version(records.get(1)));
    ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
    assertThat(
            kafka
                .admin()
                .describeConfigs(List.of(resource))
                .all()
                .get()
                .get(resource)
                .get("cleanup.policy")
                .value())
        .isEqualTo("compact");
  }

  @ParameterizedTest
  @ValueSource(strings = {"changes", "upsert"})
  void aLostStoreLeavesNoGhostAndSparesOtherWriters(String format) throws Exception {
    bind("format: " + format);
    build("code,n\na,1\nb,2\n");
    kafka.send(topic, "~foreign", "{\"code\": \"foreign\"}");
    shell.call("delete");
    build("code,n\nb,3\n");

    assertThat(kafka.liveRows(topic))
        .extracting(JsonNode::toString)
        .containsExactly("{\"code\":\"b\",\"n\":3}", "{\"code\":\"foreign\"}");
  }

  @Test
  void flinkSqlReadsAnUpsertTopicBackAsTheSameTable() throws Exception {
    bind("format: upsert");
    build("code,n\nP-1,1.25\nP-2,2\nP-3,3\n");
    build("code,n\np-1,1.25\nP-3,\nP-4,4\n");
    shell.write(
        "copy.yaml",
        Files.readString(folder.resolve("copy.yaml"))
            .replace("\nkey: [code]", "\nkey: [{column: code, coerce: exact}]"));
    build("code,n\np-1,1.25\nP-3,\nP-4,40.5\n");

    Configuration local =
        new Configuration()
            .set(RestOptions.BIND_ADDRESS, Loopback.ADDRESS)
            .set(CoreOptions.DEFAULT_PARALLELISM, 1);
    TableEnvironment sql = TableEnvironment.create(local);
    sql.executeSql(
        """
        CREATE TABLE copy (code STRING, n DECIMAL(10, 2), PRIMARY KEY (code) NOT ENFORCED) WITH (
          'connector' = 'upsert-kafka', 'topic' = '%s', 'properties.bootstrap.servers' = '%s',
          'key.format' = 'json', 'value.format' = 'json', 'scan.bounded.mode' = 'latest-offset')
        """
            .formatted(topic, kafka.address()));
    List<String> table = new ArrayList<>();
    try (CloseableIterator<Row> changes = sql.executeSql("SELECT * FROM copy").collect()) {
      changes.forEachRemaining(
          change -> {
            String row = change.getField("code") + "," + change.getField("n");
            if (change.getKind() == RowKind.INSERT || change.getKind() == RowKind.UPDATE_AFTER) {
              table.add(row);
            } else {
              table.remove(row);
            }
          });
    }
    assertThat(table).containsExactlyInAnyOrder("p-1,1.25", "P-3,null", "P-4,40.50");
  }

  @Test
  void aRecordTooLargeForTheBrokerIsListedAndActivityGoesToItsTopic() throws Exception {
    kafka.create(topic, 1, Map.of("max.message.bytes", "2000"));
    String activity = kafka.newName();
    shell.write(
        "copy.yaml",
        COPY
            + "bound: [{connection: bus, topic: "
            + topic
            + "}]\nactivity: {connection: bus, topic: "
            + activity
            + "}\n");
    String small =
        IntStream.range(0, 100)
            .mapToObj(code -> code + ",small\n")
            .collect(joining("", "code,text\n", ""));
    shell.write("s.csv", small + "large," + "x".repeat(3_000) + "\n");
    Supplier<List<String>> sent =
        () ->
            kafka.read(activity).stream()
                .map(record -> KafkaServer.parse(record.value()))
                .map(
                    entry ->
                        Stream.of("op", "code", "target", "count")
                            .map(name -> entry.path(name).asText())
                            .collect(joining(" ")))
                .toList();
    String listed = "list NOT_DELIVERED bus." + topic + " 1";

    try (BackgroundRun run = shell.run()) {
      run.await(sent, List.of(listed));
      assertThat(kafka.liveRows(topic)).hasSize(100);
      assertThat(shell.activity().at("/errors/0/samples/0").asText())
          .contains("large: ", "max.message.bytes");
      shell.write("s.csv", small + "large,narrowed\n");
      run.await(sent, List.of(listed, "clear NOT_DELIVERED bus." + topic + " 0"));
      assertThat(kafka.liveRows(topic)).hasSize(101);
    }
  }

  @Test
  void aRecordThatIsOnlyJustTooLargeTakesNoOtherWithIt() throws Exception {
    kafka.create(topic, 1, Map.of("max.message.bytes", "2000"));
    bind("format: upsert");

    build(
        IntStream.range(0, 500)
            .mapToObj(code -> code + ",small\n")
            .collect(joining("", "code,text\n", "large," + "é".repeat(970) + "\n")));

    assertThat(shell.errors()).containsExactly("NOT_DELIVERED 1");
    assertThat(kafka.liveRows(topic)).hasSize(500);
  }

  @Test
  void refusedTombstonesAndActivityAreListedUnderALongRequestTimeout() throws Exception {
    shell.write(
        "connections.yaml",
        "bus: {kafka: '%s', properties: {request.timeout.ms: '30000'}}\n"
            .formatted(kafka.address()));
    String activity = kafka.create(kafka.newName(), 1, Map.of("max.message.bytes", "400"));
    shell.write(
        "copy.yaml",
        COPY
            + "bound: [{connection: bus, topic: %s, format: upsert}]\n".formatted(topic)
            + "activity: {connection: bus, topic: %s}\n".formatted(activity));
    build("code,n\na,1\n" + "b".repeat(500) + ",2\n");

    limitMessages(400);
    shell.write("s.csv", "code,n\na,1\n");
    shell.call("build");

    assertThat(shell.activity().get("errors"))
        .map(error -> error.get("code").asText() + " " + error.get("target").asText())
        .containsExactlyInAnyOrder("NOT_DELIVERED bus." + topic, "NOT_DELIVERED bus." + activity);

    limitMessages(4_000);
    shell.call("build");

    assertThat(shell.errors()).isEmpty();
    assertThat(kafka.liveRows(topic)).hasSize(1);
  }

  /** Returns once the broker goes by the new limit. */
  private void limitMessages(int bytes) throws Exception {
    ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
    ConfigEntry limit = new ConfigEntry("max.message.bytes", String.valueOf(bytes));
    Admin admin = kafka.admin();
    admin
        .incrementalAlterConfigs(
            Map.of(resource, List.of(new AlterConfigOp(limit, AlterConfigOp.OpType.SET))))
        .all()
        .get();
    Patience.waitUntil("the broker has the limit")
        .until(
            () ->
                admin
                    .describeConfigs(List.of(resource))
                    .all()
                    .get()
                    .get(resource)
                    .get(limit.name())
                    .value()
                    .equals(limit.value()));
  }

  private void bind(String properties) throws IOException {
    shell.write(
        "copy.yaml",
        COPY + "bound: [{connection: bus, topic: " + topic + ", " + properties + "}]\n");
  }

  private void build(String csv) throws IOException {
    shell.write("s.csv", csv);
    shell.call("build");
  }

  private static long version(ConsumerRecord<String, String> record) {
    return KafkaServer.parse(record.value()).get("version").asLong();
  }
}
