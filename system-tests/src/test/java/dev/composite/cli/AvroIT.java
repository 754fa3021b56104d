package dev.composite.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.value.Keys;
import dev.composite.connectors.avro.FakeRegistry;
import dev.composite.job.deliver.DeliveredTable;
import dev.composite.job.deliver.TargetReport;
import dev.composite.servers.KafkaServer;
import dev.composite.testkit.Patience;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.flink.avro.shaded.org.apache.avro.Schema;
import org.apache.flink.avro.shaded.org.apache.avro.generic.GenericData;
import org.apache.flink.avro.shaded.org.apache.avro.generic.GenericRecord;
import org.apache.flink.formats.avro.registry.confluent.ConfluentRegistryAvroDeserializationSchema;
import org.apache.flink.formats.avro.registry.confluent.ConfluentRegistryAvroSerializationSchema;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The other side of each exchange is Flink's own Avro format, with Confluent's client. */
class AvroIT {
  private static final Map<String, String> LOGIN =
      Map.of(
          "basic.auth.credentials.source",
          "USER_INFO",
          "basic.auth.user.info",
          "app:" + FakeRegistry.PASSWORD);
  private static final String ID = "{'name':'id','type':'long'}";
  private static final String FIELDS =
      ID
          + """
          ,{'name':'amount','type':{'type':'bytes','logicalType':'decimal','precision':30,'scale':4}},
          {'name':'day','type':{'type':'int','logicalType':'date'}},
          {'name':'at','type':{'type':'long','logicalType':'timestamp-micros'}}\
          """;
  private static final Schema KEY = schema("Key", ID);
  private static final Schema FIRST = schema("Order", FIELDS);
  private static final Schema SECOND =
      schema("Order", FIELDS + ",{'name':'note','type':['null','string'],'default':null}");
  private static final String AMOUNT = "12345678901234567.8901";
  private static final long MICROS = 1_767_225_600_000_001L;
  private static final String ROW = AMOUNT + ",2026-01-01,2026-01-01T00:00:00.000001Z,";
  private static final String COLUMNS =
      """
      key: [id]
      columns:
        - {name: id, from: s.id, type: number}
        - {name: net amount, from: s.amount, type: number}
        - {name: day, from: s.day, type: date}
        - {name: at, from: s.at, type: timestamp}
        - {name: note, from: s.note}
      """;
  private static final String DEFINITION =
      """
      id: t
      window: 200ms
      sources: [{alias: s, connection: bus, topic: %s, format: avro, every: 200ms}]
      """
          + COLUMNS;

  @TempDir private Path folder;
  private KafkaServer kafka;
  private FakeRegistry registry;
  private Shell shell;
  private String topic;

  /** It remembers its schema's id, and so works while the registry is down. */
  private ConfluentRegistryAvroSerializationSchema<GenericRecord> keys;

  @BeforeEach
  void connect() throws Exception {
    kafka = KafkaServer.shared();
    registry = new FakeRegistry();
    shell = Shell.serial(folder);
    topic = kafka.newTopic(1);
    keys = ConfluentRegistryAvroSerializationSchema.forGeneric("key", KEY, registry.url(), LOGIN);
    shell.write("connections.yaml", connection());
  }

  @AfterEach
  void disconnect() {
    shell.close();
    registry.close();
  }

  @Test
  void aSourceReadsThroughAChangeOfSchemaAndWaitsForTheRegistry() throws Exception {
    shell.write("t.yaml", DEFINITION.formatted(topic));
    send(1, order(FIRST, 1));
    send(2, order(FIRST, 2));
    GenericRecord noted = order(SECOND, 3);
    noted.put("note", "Zoë");
    byte[] later = bytes(noted);
    try (BackgroundRun run = shell.run()) {
      run.await(this::rows, List.of("1," + ROW, "2," + ROW));
      registry.isDown = true;
      send(3, later);
      send(1, (byte[]) null);
      run.await(shell::errors, List.of("SOURCE_UNREADABLE 1"));
    }
    registry.isDown = false;
    send(4, "{}".getBytes(UTF_8));
    try (BackgroundRun run = shell.run()) {
      run.await(this::rows, List.of("2," + ROW, "3," + ROW + "Zoë"));
      run.await(shell::errors, List.of("BAD_RECORD 1"));
    }
  }

  @Test
  void debeziumsEventsAndTypesAreRead() throws Exception {
    Schema row =
        schema(
            "Value",
            ID
                + ",{'name':'at','type':{'type':'long','connect.name':'io.debezium.time.MicroTimestamp'}}");
    Schema envelope =
        schema(
            "Envelope",
            "{'name':'before','type':['null',"
                + row
                + "]},{'name':'after','type':['null','Value']},{'name':'op','type':'string'}");
    shell.write(
        "t.yaml",
        "id: t\nsources: [{alias: s, connection: bus, topic: %s, format: debezium-avro}]\ncolumns: all\n"
            .formatted(topic));
    send(1, record(envelope, null, record(row, 1L, MICROS), "r"));
    send(2, record(envelope, null, record(row, 2L, MICROS), "c"));
    send(1, record(envelope, record(row, 1L, 0L), null, "d"));
    shell.call(0, "build");
    assertThat(rows()).containsExactly("2,2026-01-01T00:00:00.000001Z");
  }

  @ParameterizedTest
  @ValueSource(strings = {"upsert", "changes"})
  void aBoundTopicIsReadByAnotherClientAndLosesWhatAnEarlierStoreLeft(String format)
      throws Exception {
    String bound = kafka.newName();
    String definition =
        COLUMNS
            + "bound: [{connection: bus, topic: %s, format: %s, encoding: avro}]"
                .formatted(bound, format);
    String header = "id,net amount,day,at,note\n";
    try (DeliveredTable table = new DeliveredTable(folder)) {
      table.define(connection(), definition);
      table.build(header + "1," + ROW + "\n2," + ROW);
      table.delete();
      table.build(header + "2," + ROW);
    }

    Map<ByteBuffer, GenericRecord> live = new HashMap<>();
    for (ConsumerRecord<byte[], byte[]> message : read(bound, 4)) {
      GenericRecord value = message.value() == null ? null : decode(message.value());
      if (value != null && format.equals("changes")) {
        value =
            value.get("op").toString().equals("remove") ? null : (GenericRecord) value.get("row");
      }
      live.put(ByteBuffer.wrap(message.key()), value);
    }
    assertThat(live).hasSize(2);
    assertThat(live.values().stream().filter(Objects::nonNull))
        .singleElement()
        .satisfies(
            row -> {
              assertThat(
                      new BigDecimal(
                          new BigInteger(((ByteBuffer) row.get("net_amount")).array()), 18))
                  .isEqualByComparingTo(AMOUNT);
              assertThat(row.get("day")).isEqualTo(20_454);
              assertThat(row.get("at")).isEqualTo(MICROS);
            });
  }

  @Test
  void aBoundTopicsSchemaFollowsItsValuesWhileTheJobRuns() throws Exception {
    String bound = kafka.newTopic(1);
    try (DeliveredTable table = new DeliveredTable(folder)) {
      table.define(
          connection(),
          """
          key: [id]
          columns: [{name: id, from: s.id}, {name: paid, from: s.paid}, {name: n, from: s.n}, {name: 名前, from: s.a}, {name: 住所, from: s.b}]
          bound: [{connection: bus, topic: %s, format: changes, encoding: avro}]
          """
              .formatted(bound));
      table.run("");
      table.deliver("{\"id\": 1, \"paid\": true, \"n\": 2}");
      assertThat(rowOf(read(bound, 1).get(0)).get("paid")).isEqualTo(true);

      table.deliver("{\"id\": 1, \"n\": 1e-20, \"名前\": \"Ann\", \"住所\": \"Oslo\"}");
      GenericRecord row = rowOf(read(bound, 2).get(1));
      assertThat(row.get("n_exact")).hasToString("0.00000000000000000001");
      assertThat(row.get("___" + Keys.sha256("住所").substring(0, 8))).hasToString("Oslo");
      assertThat(table.errors()).isEmpty();
      assertThat(table.verify().state()).isEqualTo(TargetReport.State.EQUAL);
    }
  }

  @Test
  void aMissingRegistryAndAWrongLoginAreNamed() throws Exception {
    shell.write("t.yaml", DEFINITION.formatted(topic));
    send(1, order(FIRST, 1));
    shell.write("connections.yaml", "bus: {kafka: '%s'}".formatted(kafka.address()));
    assertThat(shell.call(2, "validate").toString()).contains("Add `registry`");
    shell.write(
        "connections.yaml",
        "bus: {kafka: '%s', registry: '%s', registryUser: app, registryPassword: not-this-one}"
            .formatted(kafka.address(), registry.url()));
    assertThat(shell.call(1, "build").toString())
        .contains("`registryPassword`")
        .doesNotContain("not-this-one", "BAD_RECORD");
  }

  private String connection() {
    return "bus: {kafka: '%s', registry: '%s', registryUser: app, registryPassword: %s}"
        .formatted(kafka.address(), registry.url(), FakeRegistry.PASSWORD);
  }

  private GenericRecord decode(byte[] value) throws IOException {
    return ConfluentRegistryAvroDeserializationSchema.forGeneric(
            new Schema.Parser().parse(registry.schemaOf(value)), registry.url(), LOGIN)
        .deserialize(value);
  }

  private GenericRecord rowOf(ConsumerRecord<byte[], byte[]> change) throws IOException {
    return (GenericRecord) decode(change.value()).get("row");
  }

  private List<String> rows() {
    return shell.csv().lines().skip(1).toList();
  }

  private List<ConsumerRecord<byte[], byte[]>> read(String name, int count) {
    List<ConsumerRecord<byte[], byte[]>> messages = new ArrayList<>();
    try (KafkaConsumer<byte[], byte[]> consumer =
        new KafkaConsumer<>(
            Map.<String, Object>of(
                "bootstrap.servers", kafka.address(), "auto.offset.reset", "earliest"),
            new ByteArrayDeserializer(),
            new ByteArrayDeserializer())) {
      consumer.assign(
          consumer.partitionsFor(name).stream()
              .map(partition -> new TopicPartition(name, partition.partition()))
              .toList());
      Patience.waitUntil("the messages are read")
          .until(
              () -> {
                consumer.poll(Duration.ofMillis(100)).forEach(messages::add);
                return messages.size() >= count;
              });
    }
    return messages;
  }

  private void send(long id, GenericRecord value) throws Exception {
    send(id, bytes(value));
  }

  private void send(long id, byte[] value) throws Exception {
    byte[] key = keys.serialize(record(KEY, id));
    try (KafkaProducer<byte[], byte[]> producer =
        new KafkaProducer<>(
            Map.<String, Object>of("bootstrap.servers", kafka.address()),
            new ByteArraySerializer(),
            new ByteArraySerializer())) {
      producer.send(new ProducerRecord<>(topic, key, value)).get();
    }
  }

  private byte[] bytes(GenericRecord record) {
    return ConfluentRegistryAvroSerializationSchema.forGeneric(
            "subject", record.getSchema(), registry.url(), LOGIN)
        .serialize(record);
  }

  private static GenericRecord order(Schema schema, long id) {
    return record(
        schema,
        id,
        ByteBuffer.wrap(new BigDecimal(AMOUNT).unscaledValue().toByteArray()),
        20_454,
        MICROS);
  }

  private static GenericRecord record(Schema schema, Object... values) {
    GenericRecord record = new GenericData.Record(schema);
    IntStream.range(0, values.length).forEach(index -> record.put(index, values[index]));
    return record;
  }

  private static Schema schema(String name, String fields) {
    return new Schema.Parser()
        .parse(
            "{'type':'record','name':'%s','fields':[%s]}"
                .formatted(name, fields)
                .replace('\'', '"'));
  }
}
