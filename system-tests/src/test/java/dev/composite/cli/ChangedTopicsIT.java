package dev.composite.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.servers.KafkaServer;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Topics that are emptied, widened, restored or written behind the job's back. */
class ChangedTopicsIT {
  @TempDir private Path folder;

  private KafkaServer kafka;
  private Shell shell;
  private String topic;

  @BeforeEach
  void open() throws Exception {
    kafka = KafkaServer.shared();
    topic = kafka.newTopic(1);
    shell = Shell.serial(folder);
    shell.write("connections.yaml", kafka.connection("bus"));
  }

  @Test
  void rowsThatRetentionDeletesAreSentAgainOnce() throws Exception {
    bind("upsert");
    shell.write("s.csv", "code,n\na,1\nb,2\n");

    try (BackgroundRun run = shell.run()) {
      run.await(this::rows, "a1 b2");
      deleteBefore(1);
      run.await(this::rows, "a1 b2");
    }

    deleteBefore(-1);
    shell.call("build");
    assertThat(rows()).isEqualTo("a1 b2");
    shell.call("build");
    assertThat(kafka.read(topic)).hasSize(2);
  }

  @Test
  void aBoundTopicThatIsDeletedIsWrittenAnew() throws Exception {
    bind("changes");
    shell.write("s.csv", "code,n\na,1\nb,2\n");

    try (BackgroundRun run = shell.run()) {
      run.await(this::rows, "a1 b2");
      ConsumerRecord<String, String> before = kafka.read(topic).get(0);
      kafka.admin().deleteTopics(List.of(topic)).all().get();

      run.await(
          () ->
              kafka.read(topic).stream()
                  .filter(sent -> sent.timestamp() > before.timestamp())
                  .count(),
          2L);
    }
  }

  @Test
  void aKeyKeepsItsPartitionWhenTheTopicGainsSomeEvenIfTheStoreIsLost() throws Exception {
    bind("upsert");
    build(twentyRows(1));
    kafka.admin().createPartitions(Map.of(topic, NewPartitions.increaseTo(4))).all().get();

    build(twentyRows(2));
    shell.call("delete");
    build(twentyRows(3));

    assertThat(kafka.read(topic)).hasSize(60).allMatch(record -> record.partition() == 0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"changes", "upsert"})
  void whatARestoredStoreHasForgottenIsTakenBack(String format) throws Exception {
    bind(format);
    build("code,n\na,1\nb,2\nc,3\n");
    Path store = folder.resolve(".composite/store.db");
    Path backup = Files.copy(store, folder.resolve("backup"));
    build("code,n\na,9\nb,2\nd,4\n");

    Files.copy(backup, store, StandardCopyOption.REPLACE_EXISTING);
    build("code,n\na,1\nb,2\nc,3\n");

    assertThat(rows()).isEqualTo("a1 b2 c3");
    assertVersionsRise();
  }

  /** The two agree with each other, so only the topic shows that they are old. */
  @Test
  void aStoreThatIsRestoredWithItsCheckpointsSetsNoKeyBack() throws Exception {
    bind("upsert");
    File home = folder.resolve(".composite").toFile();
    File backup = folder.resolve("backup").toFile();
    runUntil("code,n\na,1\n", "a1");
    FileUtils.copyDirectory(home, backup);
    runUntil("code,n\na,2\nb,2\n", "a2 b2");
    int sent = kafka.read(topic).size();
    FileUtils.deleteDirectory(home);
    FileUtils.copyDirectory(backup, home);

    Files.delete(folder.resolve("s.csv"));
    try (BackgroundRun run = shell.run()) {
      run.await(() -> run.output().contains("t: failed"), true);
      run.await(() -> shell.activity().at("/targets/0/state").asText(), "LEVEL");
      shell.write("s.csv", "code,n\na,2\nb,3\n");
      run.await(this::rows, "a2 b3");
    }
    assertThat(kafka.read(topic).stream().skip(sent).map(ConsumerRecord::value))
        .doesNotContainNull()
        .noneMatch(value -> value.contains("1"));
  }

  @Test
  void withoutTransactionsWhatAReplacedJobStillSendsIsTakenBack() throws Exception {
    shell.write("connections.yaml", kafka.loginConnection("bus", KafkaServer.PASSWORD));
    kafka.denyTransactionsToLogin("composite.t.rows." + topic);
    bind("changes");
    build("code,n\na,1\nb,2\nc,3\n");
    List<ConsumerRecord<String, String>> outdated = kafka.read(topic);
    shell.write("s.csv", "code,n\na,9\nb,2\n");

    try (BackgroundRun run = shell.run()) {
      run.await(this::rows, "a9 b2");
      kafka.send(outdated.stream().map(this::again).toList());
      run.await(this::rows, "a9 b2");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"changes", "upsert"})
  void verifyFindsMessagesThatWereWrittenByHandAndMendsThem(String format) throws Exception {
    bind(format);
    build("code,n\na,1\nb,2\nc,3\n");
    List<ConsumerRecord<String, String>> sent = kafka.read(topic);
    build("code,n\na,1\nb,2\n");
    shell.call("verify");

    kafka.send(topic, sent.get(0).key(), sent.get(0).value().replace("\"n\":", "\"n\":7,\"was\":"));
    kafka.send(topic, sent.get(1).key(), null);
    kafka.send(List.of(again(sent.get(2))));

    assertThat(shell.call(4, "verify").out()).contains("1 row missing, 1 extra, 1 changed");
    shell.call("verify", "--mend");
    assertThat(rows()).isEqualTo("a1 b2");
  }

  /** The other producer's messages take the topic past where it ended. */
  @Test
  void aBoundTopicAndASourceThatAreRestoredComeLevel() throws Exception {
    String source = kafka.newTopic(1);
    shell.write(
        "t.yaml",
        """
        id: t
        window: 50ms
        sources: [{alias: s, connection: bus, topic: %s, every: 100ms}]
        key: [code]
        columns: all
        bound: [{connection: bus, topic: %s, format: upsert}]
        """
            .formatted(source, topic));
    produce(source, "a", 1);
    produce(source, "b", 2);
    try (BackgroundRun run = shell.run()) {
      run.await(this::rows, "a1 b2");
    }
    Path backup = kafka.backUp(folder.resolve("backup"), source, topic);
    produce(source, "c", 3);
    produce(source, "a", 9);
    try (BackgroundRun run = shell.run()) {
      run.await(this::rows, "a9 b2 c3");
    }

    kafka.restore(backup);
    for (String code : List.of("c", "d", "e")) {
      produce(source, code, 3);
      produce(topic, "~" + code, 0);
      produce(topic, "~" + code, 0);
    }

    try (BackgroundRun run = shell.run()) {
      run.await(this::rows, "a1 b2 c3 d3 e3 ~c0 ~d0 ~e0");

      kafka.restore(backup);
      run.await(shell::csv, "code,n\na,1\nb,2\n");
      run.await(this::rows, "a1 b2");
    }
  }

  /** The job's next commit ends that transaction too, and so readers get its message after all. */
  @ParameterizedTest
  @ValueSource(strings = {"changes", "upsert"})
  void aBackupThatWasTakenInTheMiddleOfATransactionLeavesNoGhost(String format) throws Exception {
    bind(format);
    build("code,n\na,1\nb,2\n");
    ConsumerRecord<String, String> ofB =
        kafka.read(topic).stream().filter(sent -> sent.key().contains("b")).findAny().orElseThrow();
    build("code,n\na,1\n");
    Path backup;
    try (var job = kafka.producer(Map.of("transactional.id", "composite.t.rows." + topic))) {
      job.initTransactions();
      job.beginTransaction();
      job.send(again(ofB)).get();
      backup = kafka.backUp(folder.resolve("backup"), topic);
    }
    build("code,n\na,3\n");

    kafka.restore(backup);
    shell.call("build");

    assertThat(rows()).isEqualTo("a3");
  }

  private void runUntil(String csv, String delivered) throws IOException {
    shell.write("s.csv", csv);
    try (BackgroundRun run = shell.run()) {
      run.await(this::rows, delivered);
    }
  }

  private void produce(String to, String code, int n) throws Exception {
    try (var producer = kafka.producer(Map.of())) {
      String row = "{\"code\":\"%s\",\"n\":%d}".formatted(code, n);
      producer.send(new ProducerRecord<>(to, code, row)).get();
    }
  }

  private ProducerRecord<String, String> again(ConsumerRecord<String, String> sent) {
    return new ProducerRecord<>(topic, null, sent.key(), sent.value(), sent.headers());
  }

  /** With -1, it deletes all. */
  private void deleteBefore(long offset) throws Exception {
    kafka
        .admin()
        .deleteRecords(Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(offset)))
        .all()
        .get();
  }

  private void assertVersionsRise() {
    Map<String, Long> versions = new HashMap<>();
    for (ConsumerRecord<String, String> record : kafka.read(topic)) {
      if (record.value() != null && record.value().contains("\"version\"")) {
        long version = KafkaServer.parse(record.value()).get("version").asLong();
        assertThat(version).isGreaterThan(versions.getOrDefault(record.key(), 0L));
        versions.put(record.key(), version);
      }
    }
  }

  private String rows() {
    return kafka.liveRows(topic).stream()
        .map(row -> row.get("code").asText() + row.get("n").asText())
        .sorted()
        .collect(joining(" "));
  }

  private static String twentyRows(int n) {
    return IntStream.range(0, 20)
        .mapToObj(code -> code + "," + n + "\n")
        .collect(joining("", "code,n\n", ""));
  }

  private void bind(String format) throws IOException {
    shell.write(
        "t.yaml",
        """
        id: t
        window: 50ms
        sources: [{alias: s, file: s.csv, every: 20ms}]
        key: [code]
        columns: all
        bound: [{connection: bus, topic: %s, format: %s}]
        """
            .formatted(topic, format));
  }

  private void build(String csv) throws IOException {
    shell.write("s.csv", csv);
    shell.call("build");
  }
}
