package dev.composite.servers;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.composite.testkit.Patience;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.flink.util.FileUtils;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.MetadataVersion;

/**
 * A real Kafka broker in this process, started once for all tests. It has a second port, which asks
 * for a password.
 */
public final class KafkaServer {
  public static final String PASSWORD = "open-sesame";

  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

  private static KafkaServer shared;

  private final Path data = TemporaryFolders.create("kafka-");
  private final int port = Loopback.freePort();
  private final int loginPort = Loopback.freePort();
  private final int controllerPort = Loopback.freePort();
  private final Admin admin;
  private final KafkaProducer<String, String> producer;
  private KafkaRaftServer server;
  private int topics;

  private KafkaServer() throws Exception {
    new Formatter()
        .setPrintStream(new PrintStream(OutputStream.nullOutputStream()))
        .setNodeId(1)
        .setClusterId(Uuid.randomUuid().toString())
        .setDirectories(List.of(data.toString()))
        .setMetadataLogDirectory(data.toString())
        .setControllerListenerName("CONTROLLER")
        .setReleaseVersion(MetadataVersion.LATEST_PRODUCTION)
        .run();
    start();
    admin = Admin.create(client());
    // If a new partition takes a second batch after refusing the first, it never takes that one.
    producer = producer(Map.of(ProducerConfig.MAX_IN_FLIGHT_REQUESTS_PER_CONNECTION, "1"));
    Runtime.getRuntime().addShutdownHook(new Thread(this::remove));
  }

  public static synchronized KafkaServer shared() throws Exception {
    if (shared == null) {
      shared = new KafkaServer();
    }
    return shared;
  }

  public void start() {
    Properties settings = new Properties();
    settings.setProperty("node.id", "1");
    settings.setProperty("process.roles", "broker,controller");
    settings.setProperty("log.dirs", data.toString());
    settings.setProperty(
        "listeners",
        "PLAINTEXT://"
            + address()
            + ",SASL_PLAINTEXT://"
            + loginAddress()
            + ",CONTROLLER://"
            + Loopback.ADDRESS
            + ":"
            + controllerPort);
    settings.setProperty(
        "listener.security.protocol.map",
        "PLAINTEXT:PLAINTEXT,SASL_PLAINTEXT:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT");
    settings.setProperty("controller.listener.names", "CONTROLLER");
    settings.setProperty(
        "controller.quorum.voters", "1@" + Loopback.ADDRESS + ":" + controllerPort);
    settings.setProperty("sasl.enabled.mechanisms", "PLAIN");
    settings.setProperty(
        "listener.name.sasl_plaintext.plain.sasl.jaas.config",
        "org.apache.kafka.common.security.plain.PlainLoginModule required user_app=\""
            + PASSWORD
            + "\";");
    settings.setProperty(
        "authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer");
    settings.setProperty("allow.everyone.if.no.acl.found", "true");
    settings.setProperty("super.users", "User:ANONYMOUS");
    settings.setProperty("log.cleaner.backoff.ms", "200");
    settings.setProperty("log.cleaner.dedupe.buffer.size", "4000000");
    for (String single :
        List.of(
            "offsets.topic.replication.factor",
            "offsets.topic.num.partitions",
            "transaction.state.log.replication.factor",
            "transaction.state.log.min.isr",
            "transaction.state.log.num.partitions")) {
      settings.setProperty(single, "1");
    }
    server = new KafkaRaftServer(KafkaConfig.fromProps(settings), Time.SYSTEM);
    server.startup();
  }

  public void stop() {
    server.shutdown();
    server.awaitShutdown();
  }

  /** Copies the topics' partitions, for which the broker stops. */
  public Path backUp(Path backup, String... topics) throws IOException {
    stop();
    try {
      return copyWhileStopped(backup, topics);
    } finally {
      start();
    }
  }

  public Path copyWhileStopped(Path backup, String... topics) throws IOException {
    for (Path partition : FileUtils.listDirectory(data)) {
      String name = partition.getFileName().toString();
      if (List.of(topics).contains(name.replaceFirst("-\\d+$", ""))) {
        copy(partition, backup.resolve(name));
      }
    }
    return backup;
  }

  /** The topics keep their ids, and their offsets go back. */
  public void restore(Path backup) throws IOException {
    stop();
    try {
      for (Path partition : FileUtils.listDirectory(backup)) {
        Path live = data.resolve(partition.getFileName());
        FileUtils.deleteDirectory(live.toFile());
        copy(partition, live);
      }
    } finally {
      start();
    }
  }

  private static void copy(Path from, Path to) throws IOException {
    Files.createDirectories(to);
    for (Path file : FileUtils.listDirectory(from)) {
      Files.copy(file, to.resolve(file.getFileName()));
    }
  }

  /** For clients of the port that asks for a password. */
  public void denyTransactionsToLogin(String transactionalId) throws Exception {
    AclBinding denial =
        new AclBinding(
            new ResourcePattern(
                ResourceType.TRANSACTIONAL_ID, transactionalId, PatternType.LITERAL),
            new AccessControlEntry("User:app", "*", AclOperation.ALL, AclPermissionType.DENY));
    admin.createAcls(List.of(denial)).all().get();
    Patience.waitUntil("the broker knows of the denial")
        .until(() -> !admin.describeAcls(denial.toFilter()).values().get().isEmpty());
  }

  public String address() {
    return Loopback.ADDRESS + ":" + port;
  }

  public String loginAddress() {
    return Loopback.ADDRESS + ":" + loginPort;
  }

  /** Its line in connections.yaml. */
  public String connection(String name) {
    return "%s: {kafka: '%s'}\n".formatted(name, address());
  }

  /** The same, for the port that asks for a password. */
  public String loginConnection(String name, String password) {
    return """
    %s:
      kafka: '%s'
      properties:
        security.protocol: SASL_PLAINTEXT
        sasl.mechanism: PLAIN
        sasl.jaas.config: org.apache.kafka.common.security.plain.PlainLoginModule required username="app" password="%s";
    """
        .formatted(name, loginAddress(), password);
  }

  public Admin admin() {
    return admin;
  }

  /** A name that no topic has. */
  public String newName() {
    return "topic-" + ++topics;
  }

  public String newTopic(int partitions) throws Exception {
    return create(newName(), partitions, Map.of());
  }

  public String create(String topic, int partitions, Map<String, String> settings)
      throws Exception {
    admin
        .createTopics(List.of(new NewTopic(topic, partitions, (short) 1).configs(settings)))
        .all()
        .get();
    producer.partitionsFor(topic);
    return topic;
  }

  public KafkaProducer<String, String> producer(Map<String, String> settings) {
    Properties properties = client();
    properties.putAll(settings);
    return new KafkaProducer<>(properties, new StringSerializer(), new StringSerializer());
  }

  /** Returns once the broker has it. */
  public void send(String topic, String key, String value)
      throws InterruptedException, ExecutionException {
    send(List.of(new ProducerRecord<>(topic, key, value)));
  }

  public void send(List<ProducerRecord<String, String>> records)
      throws InterruptedException, ExecutionException {
    send(producer, records);
  }

  public static void send(
      KafkaProducer<String, String> producer, List<ProducerRecord<String, String>> records)
      throws InterruptedException, ExecutionException {
    List<Future<RecordMetadata>> answers = records.stream().map(producer::send).toList();
    producer.flush();
    for (Future<RecordMetadata> answer : answers) {
      answer.get();
    }
  }

  /** All that a topic holds; nothing if it does not exist. */
  public List<ConsumerRecord<String, String>> read(String topic) {
    Properties properties = client();
    properties.setProperty(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, "false");
    properties.setProperty(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, "10");
    try (KafkaConsumer<String, String> consumer =
        new KafkaConsumer<>(properties, new StringDeserializer(), new StringDeserializer())) {
      List<TopicPartition> partitions =
          consumer.partitionsFor(topic).stream()
              .map(found -> new TopicPartition(topic, found.partition()))
              .toList();
      consumer.assign(partitions);
      consumer.seekToBeginning(partitions);
      Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
      List<ConsumerRecord<String, String>> records = new ArrayList<>();
      while (partitions.stream()
          .anyMatch(partition -> consumer.position(partition) < ends.get(partition))) {
        consumer.poll(Duration.ofMillis(100)).forEach(records::add);
      }
      return records;
    }
  }

  /** The rows that a reader of a bound topic ends with, in either format. Numbers stay exact. */
  public List<JsonNode> liveRows(String topic) {
    Map<String, JsonNode> rows = new TreeMap<>();
    for (ConsumerRecord<String, String> record : read(topic)) {
      JsonNode value = parse(requireNonNullElse(record.value(), "null"));
      if (value.isNull() || value.path("op").asText().equals("remove")) {
        rows.remove(record.key());
      } else {
        rows.put(record.key(), value.has("op") ? value.get("row") : value);
      }
    }
    return List.copyOf(rows.values());
  }

  public static JsonNode parse(String json) {
    try {
      return JSON.readTree(json);
    } catch (JsonProcessingException broken) {
      throw new AssertionError("Not JSON: " + json, broken);
    }
  }

  private Properties client() {
    Properties properties = new Properties();
    properties.setProperty(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, address());
    return properties;
  }

  private void remove() {
    stop();
    FileUtils.deleteDirectoryQuietly(data.toFile());
  }
}
