package dev.composite.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.servers.KafkaServer;
import dev.composite.testkit.Patience;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TopicSourcesIT {
  @TempDir private Path folder;
  private KafkaServer kafka;
  private Shell shell;

  @BeforeEach
  void open() throws Exception {
    kafka = KafkaServer.shared();
    shell = new Shell(folder);
    shell.write("connections.yaml", kafka.connection("bus"));
  }

  @Test
  void aBuildEndsDespiteAbortedTransactionsAndEmptyPartitionsAndMixesWithFiles() throws Exception {
    String topic = kafka.newTopic(4);
    try (KafkaProducer<String, String> producer =
        kafka.producer(Map.of("transactional.id", topic))) {
      producer.initTransactions();
      producer.beginTransaction();
      producer.send(new ProducerRecord<>(topic, 0, "1", row(1, "kept"))).get();
      producer.commitTransaction();
      producer.beginTransaction();
      producer.send(new ProducerRecord<>(topic, 0, "1", row(1, "aborted"))).get();
      producer.send(new ProducerRecord<>(topic, 1, "2", row(2, "aborted"))).get();
      producer.abortTransaction();
    }
    shell.write("names.csv", "id,name\n1,one\n2,two\n");
    shell.write(
        "t.yaml",
        """
        id: t
        window: 150ms
        sources: [{alias: n, file: names.csv}, {alias: s, connection: bus, topic: %s}]
        join: {match: [{fields: [n.id, s.id]}]}
        key: [name]
        columns: [{name: name, from: n.name}, {name: v, from: s.v}]
        """
            .formatted(topic));

    shell.call("build");
    assertThat(shell.csv()).isEqualTo("name,v\none,kept\ntwo,\n");
    try (BackgroundRun run = shell.run()) {
      run.await(() -> run.output().contains("up to date"), true);
      kafka.send(
          List.of(
              new ProducerRecord<>(topic, 0, "1", row(1, "later")),
              new ProducerRecord<>(topic, 3, "2", row(2, "first"))));
      run.await(shell::csv, "name,v\none,later\ntwo,first\n");
    }
  }

  @Test
  void brokenJsonIsListedUntilItsKeyIsMendedAndATombstoneFindsItsRow() throws Exception {
    String topic = kafka.newTopic(2);
    define(topic, ", key: [id]");
    kafka.send(topic, "order-1", row(1, "a"));
    kafka.send(topic, "order-2", "{\"id\": 2, ");
    kafka.send(topic, "order-3", row(3, "c"));
    try (BackgroundRun run = shell.run()) {
      run.await(shell::csv, "id,v\n1,a\n3,c\n");
      assertThat(shell.errors()).containsExactly("BAD_RECORD 1");
      assertThat(shell.activity().at("/errors/0/samples/0").asText())
          .contains(topic + " partition", "offset");
    }
    kafka.send(topic, "order-2", row(2, "b"));
    kafka.send(topic, "order-1", null);
    try (BackgroundRun run = shell.run("--parallelism", "3")) {
      run.await(shell::csv, "id,v\n2,b\n3,c\n");
      assertThat(shell.errors()).isEmpty();
      assertThat(run.output()).contains("resuming");
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void aRowThatComesUnderSeveralMessageKeysEndsAsItsLastMessageLeftIt(int partitions)
      throws Exception {
    String topic = kafka.newTopic(partitions);
    define(topic, ", key: [id]");
    long now = System.currentTimeMillis();
    List<ProducerRecord<String, String>> messages = new ArrayList<>();
    StringBuilder expected = new StringBuilder("id,v\n");
    for (int id = 10; id < 40; id++) {
      for (int event = 1; event <= 5; event++) {
        messages.add(
            new ProducerRecord<>(topic, null, now + event, id + "-" + event, row(id, "v" + event)));
      }
      if (id >= 20) {
        messages.add(new ProducerRecord<String, String>(topic, null, now + 6, id + "-5", null));
      }
      if (id >= 30) {
        messages.add(new ProducerRecord<>(topic, null, now + 6, id + "-moved", row(id, "moved")));
        expected.append(id).append(",moved\n");
      } else if (id < 20) {
        expected.append(id).append(",v5\n");
      }
    }
    kafka.send(messages);

    shell.call("build", "--parallelism", "2");
    assertThat(shell.csv()).isEqualTo(expected.toString());
  }

  @Test
  void onBadRecordFailPublishesNothing() throws Exception {
    shell = Shell.serial(folder);
    String topic = kafka.newTopic(1);
    define(topic, ", onBadRecord: fail");
    kafka.send(topic, "1", row(1, "a"));
    kafka.send(topic, "2", "[]");

    shell.call(1, "build");
    assertThat(shell.errors()).containsExactly("SOURCE_UNREADABLE 1");
    assertThat(shell.csv()).isEmpty();
  }

  @Test
  void aCompactedTopicGivesItsLatestRows() throws Exception {
    shell = Shell.serial(folder);
    String topic =
        kafka.create(
            kafka.newName(),
            1,
            Map.of(
                "cleanup.policy", "compact", "segment.ms", "1", "min.cleanable.dirty.ratio", "0"));
    define(topic, "");
    kafka.send(topic, "1", row(1, "only"));
    kafka.send(topic, "3", row(3, "gone"));
    kafka.send(topic, "3", null);
    Patience.waitUntil("it is compacted")
        .until(
            () -> {
              kafka.send(topic, "2", row(2, "again"));
              return kafka.read(topic).stream()
                  .noneMatch(record -> row(3, "gone").equals(record.value()));
            });
    kafka.send(topic, "2", row(2, "last"));

    shell.call("build");
    assertThat(shell.csv()).isEqualTo("id,v\n1,only\n2,last\n");
  }

  @Test
  void aKeyThatMovesToAnAddedPartitionKeepsItsLatestRow() throws Exception {
    String topic = kafka.newTopic(1);
    define(topic, "");
    // So many that the added partition is read long before the first reaches its last two.
    kafka.send(
        IntStream.range(0, 20_000)
            .mapToObj(count -> new ProducerRecord<>(topic, "0", row(0, "filler")))
            .toList());
    kafka.send(topic, "1", row(1, "old"));
    kafka.send(topic, "2", row(2, "old"));
    try (BackgroundRun run = shell.run()) {
      run.await(shell::csv, "id,v\n0,filler\n1,old\n2,old\n");
      kafka.admin().createPartitions(Map.of(topic, NewPartitions.increaseTo(2))).all().get();
      kafka.send(
          List.of(
              new ProducerRecord<>(topic, 1, "1", row(1, "new")),
              new ProducerRecord<>(topic, 1, "2", null)));
      run.await(shell::csv, "id,v\n0,filler\n1,new\n");
    }
    shell.call("build");
    assertThat(shell.csv()).isEqualTo("id,v\n0,filler\n1,new\n");
  }

  @Test
  void aTopicThatIsCreatedAgainReplacesTheOldOne() throws Exception {
    shell = Shell.serial(folder);
    String topic = kafka.newTopic(1);
    define(topic, "");
    kafka.send(topic, "1", row(1, "old"));
    try (BackgroundRun run = shell.run()) {
      run.await(shell::csv, "id,v\n1,old\n");
      kafka.admin().deleteTopics(List.of(topic)).all().get();
      run.await(() -> run.output().contains("has no topic"), true);
      kafka.create(topic, 1, Map.of());
      try (KafkaProducer<String, String> producer = kafka.producer(Map.of())) {
        producer.send(new ProducerRecord<>(topic, "2", row(2, "new"))).get();
      }
      run.await(shell::csv, "id,v\n2,new\n");
    }
  }

  private void define(String topic, String more) throws IOException {
    shell.write(
        "t.yaml",
        "id: t\nwindow: 150ms\nsources: [{alias: s, connection: bus, topic: "
            + topic
            + ", every: 100ms"
            + more
            + "}]\ncolumns: all\n");
  }

  private static String row(int id, String value) {
    return "{\"id\": %d, \"v\": \"%s\"}".formatted(id, value);
  }
}
