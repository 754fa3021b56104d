package dev.composite.connectors.kafka;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.composite.job.deliver.TargetReport;
import dev.composite.servers.KafkaServer;
import dev.composite.servers.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Topics that are emptied, widened or written behind the job's back, or that outlive their store.
 */
class ChangedTopicsIT extends BoundTopicRig {
  @BeforeEach
  void createTopic() throws Exception {
    kafka.create(topic, 1, Map.of());
  }

  @Test
  void rowsThatRetentionDeletesAreSentAgainOnce() throws Exception {
    bind("format: upsert");
    String rows = "code,n\na,1\nb,2\n";
    table.run(rows);
    assertThat(rows()).isEqualTo("a1 b2");

    deleteBefore(1);
    table.probe();
    assertThat(rows()).isEqualTo("a1 b2");

    deleteBefore(-1);
    table.build(rows);
    assertThat(rows()).isEqualTo("a1 b2");
    table.build(rows);
    assertThat(kafka.read(topic)).hasSize(2);
  }

  @Test
  void aBoundTopicThatIsDeletedIsWrittenAnew() throws Exception {
    bind("format: changes");
    table.run("code,n\na,1\nb,2\n");
    assertThat(rows()).isEqualTo("a1 b2");
    long before = kafka.read(topic).get(1).timestamp();

    kafka.admin().deleteTopics(List.of(topic)).all().get();

    table.await(
        () -> kafka.read(topic).stream().filter(sent -> sent.timestamp() > before).count(), 2L);
  }

  @Test
  void aKeyKeepsItsPartitionWhenTheTopicGainsSomeEvenIfTheStoreIsLost() throws Exception {
    bind("format: upsert");
    table.build(twentyRows(1));
    kafka.admin().createPartitions(Map.of(topic, NewPartitions.increaseTo(4))).all().get();

    table.build(twentyRows(2));
    table.delete();
    table.build(twentyRows(3));

    assertThat(kafka.read(topic)).hasSize(60).allMatch(record -> record.partition() == 0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"changes", "upsert"})
  void aLostStoreLeavesNoGhostAndSparesOtherWriters(String format) throws Exception {
    bind("format: " + format);
    table.build("code,n\na,1\nb,2\n");
    kafka.send(topic, "~foreign", "{\"code\": \"foreign\"}");
    table.delete();
    table.build("code,n\nb,3\n");

    assertThat(kafka.liveRows(topic))
        .extracting(JsonNode::toString)
        .containsExactly("{\"code\":\"b\",\"n\":3}", "{\"code\":\"foreign\"}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"changes", "upsert"})
  void whatARestoredStoreHasForgottenIsTakenBack(String format) throws Exception {
    bind("format: " + format);
    table.build("code,n\na,1\nb,2\nc,3\n");
    Path store = folder.resolve("store.db");
    Path backup = Files.copy(store, folder.resolve("backup"));
    table.build("code,n\na,9\nb,2\nd,4\n");

    Files.copy(backup, store, StandardCopyOption.REPLACE_EXISTING);
    table.build("code,n\na,1\nb,2\nc,3\n");

    assertThat(rows()).isEqualTo("a1 b2 c3");
    assertVersionsRise();
  }

  @Test
  void aTopicThatIsBehindThePrunedTombstonesIsComparedInFull() throws Exception {
    bind("format: changes");
    table.build("code,n\nkept,1\ngone,2\n");
    table.define("", COPY);
    table.build("code,n\nkept,1\n");
    table.letPass(Duration.ofDays(31));
    table.build("code,n\nkept,1\n");
    assertThat(
            TestDatabase.sqlite(folder.resolve("store.db")).rows("SELECT count(*) FROM table_rows"))
        .containsExactly("1");
    assertThat(rows()).isEqualTo("gone2 kept1");

    bind("format: changes");
    table.build("code,n\nkept,1\n");

    assertThat(rows()).isEqualTo("kept1");
  }

  @Test
  void withoutTransactionsWhatAReplacedJobStillSendsIsTakenBack() throws Exception {
    table.define(
        kafka.loginConnection("bus", KafkaServer.PASSWORD), COPY + bound("format: changes"));
    kafka.denyTransactionsToLogin("composite.t.rows." + topic);
    table.build("code,n\na,1\nb,2\nc,3\n");
    List<ConsumerRecord<String, String>> outdated = kafka.read(topic);
    table.run("code,n\na,9\nb,2\n");
    assertThat(rows()).isEqualTo("a9 b2");

    kafka.send(outdated.stream().map(this::again).toList());
    table.probe();

    assertThat(rows()).isEqualTo("a9 b2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"changes", "upsert"})
  void verifyFindsMessagesThatWereWrittenByHandAndMendsThem(String format) throws Exception {
    bind("format: " + format);
    table.build("code,n\na,1\nb,2\nc,3\n");
    List<ConsumerRecord<String, String>> sent = kafka.read(topic);
    table.build("code,n\na,1\nb,2\n");
    assertThat(table.verify().state()).isEqualTo(TargetReport.State.EQUAL);

    kafka.send(topic, sent.get(0).key(), sent.get(0).value().replace("\"n\":", "\"n\":7,\"was\":"));
    kafka.send(topic, sent.get(1).key(), null);
    kafka.send(List.of(again(sent.get(2))));

    TargetReport.DifferenceCounts found = table.verify().counts();
    assertThat(List.of(found.missing(), found.extra(), found.changed()))
        .containsExactly(1L, 1L, 1L);
    table.mend();
    assertThat(table.verify().state()).isEqualTo(TargetReport.State.EQUAL);
    assertThat(rows()).isEqualTo("a1 b2");
  }

  /** The job's next commit ends that transaction too, and so readers get its message after all. */
  @Test
  void aBackupThatWasTakenInTheMiddleOfATransactionLeavesNoGhostInEitherFormat() throws Exception {
    String changes = kafka.newTopic(1);
    String bound =
        "bound: [{connection: bus, topic: %s, format: upsert}, {connection: bus, topic: %s}]\n";
    table.define(kafka.connection("bus"), COPY + bound.formatted(topic, changes));
    table.build("code,n\na,1\nb,2\n");
    table.build("code,n\na,1\n");
    Path backup;
    try (var ofUpserts = beginToSendAgain("b", topic);
        var ofChanges = beginToSendAgain("b", changes)) {
      backup = kafka.backUp(folder.resolve("backup"), topic, changes);
    }
    table.build("code,n\na,3\n");

    kafka.restore(backup);
    table.build("code,n\na,3\n");

    assertThat(List.of(rowsOf(topic), rowsOf(changes))).containsExactly("a3", "a3");
  }

  /** Sends a row's first message in a transaction of the job's, which stays open. */
  private KafkaProducer<String, String> beginToSendAgain(String code, String to) throws Exception {
    ConsumerRecord<String, String> first =
        kafka.read(to).stream().filter(sent -> sent.key().contains(code)).findFirst().orElseThrow();
    var job = kafka.producer(Map.of("transactional.id", "composite.t.rows." + to));
    job.initTransactions();
    job.beginTransaction();
    job.send(again(first)).get();
    return job;
  }

  private ProducerRecord<String, String> again(ConsumerRecord<String, String> sent) {
    return new ProducerRecord<>(sent.topic(), null, sent.key(), sent.value(), sent.headers());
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
    return rowsOf(topic);
  }

  private String rowsOf(String name) {
    return kafka.liveRows(name).stream()
        .map(row -> row.get("code").asText() + row.get("n").asText())
        .sorted()
        .collect(joining(" "));
  }

  private static String twentyRows(int n) {
    return IntStream.range(0, 20)
        .mapToObj(code -> code + "," + n + "\n")
        .collect(joining("", "code,n\n", ""));
  }
}
