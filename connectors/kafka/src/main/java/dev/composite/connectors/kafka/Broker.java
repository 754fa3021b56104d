package dev.composite.connectors.kafka;

import static java.util.Objects.requireNonNull;

import dev.composite.config.connection.NamedConnection;
import dev.composite.config.connection.ResolvedConnection;
import dev.composite.config.value.Suggestions;
import dev.composite.spi.ConnectorException;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One topic, as a Kafka cluster's admin client sees it. Each method throws a {@link
 * ConnectorException} within seconds if the cluster does not answer.
 */
final class Broker implements AutoCloseable {
  /** Each poll is handed from one thread to another. Its bytes have been fetched in any case. */
  private static final int RECORDS_A_POLL = 5_000;

  private static final Logger LOG = LoggerFactory.getLogger(Broker.class);

  static final Duration PATIENCE = Duration.ofSeconds(7);

  /** For a client that only lists the topics. */
  static final String NO_TOPIC = "";

  private static final Duration UNTIL_KNOWN = Duration.ofMillis(500);

  private final ResolvedConnection connection;
  private final String topic;
  private final Admin admin;
  private boolean hidesSettings;

  Broker(NamedConnection named, String topic) {
    this.connection = named.resolve();
    this.topic = topic;
    String timeout = String.valueOf(PATIENCE.toMillis());
    try {
      admin =
          Admin.create(
              properties(
                  connection,
                  Map.of(),
                  Map.of(
                      AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG,
                      timeout,
                      AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG,
                      timeout)));
    } catch (KafkaException invalid) {
      throw failure(invalid);
    }
  }

  /**
   * A client's settings: defaults, then the connection's own, then those that the guarantees rest
   * on.
   */
  static Properties properties(
      ResolvedConnection connection, Map<String, String> defaults, Map<String, String> fixed) {
    Properties properties = new Properties();
    properties.setProperty(CommonClientConfigs.ENABLE_METRICS_PUSH_CONFIG, "false");
    properties.putAll(defaults);
    properties.putAll(connection.options(ClusterOptions.class).properties());
    properties.putAll(fixed);
    properties.setProperty(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, connection.address());
    return properties;
  }

  static Properties consumerProperties(ResolvedConnection connection) {
    return properties(
        connection,
        Map.of(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, String.valueOf(RECORDS_A_POLL)),
        Map.of(
            ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed",
            ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest",
            ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, "false",
            ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, "false"));
  }

  /** It closes at once, where Kafka's own would wait half a minute for a frozen broker. */
  KafkaConsumer<byte[], byte[]> newConsumer(IsolationLevel level) {
    Properties settings = consumerProperties(connection);
    settings.setProperty(ConsumerConfig.ISOLATION_LEVEL_CONFIG, level.toString());
    return new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer()) {
      @Override
      public void close() {
        close(CloseOptions.timeout(Duration.ZERO));
      }
    };
  }

  ResolvedConnection connection() {
    return connection;
  }

  String topic() {
    return topic;
  }

  Optional<TopicDescription> describe() {
    return awaitUnless(
            admin.describeTopics(List.of(topic)).allTopicNames(),
            UnknownTopicOrPartitionException.class)
        .map(topics -> topics.get(topic));
  }

  /** Whether the brokers lack the topic in which they would keep transactions. */
  boolean keepsNoTransactions() {
    return admin
        .describeTopics(List.of("__transaction_state"))
        .allTopicNames()
        .toCompletionStage()
        .handle((found, failure) -> isCausedBy(failure, UnknownTopicOrPartitionException.class))
        .toCompletableFuture()
        .join();
  }

  /**
   * Creates the topic, compacted, if it is missing. Partitions and replicas are the cluster's
   * defaults.
   */
  String idAfterCreating() {
    Optional<TopicDescription> existing = describe();
    if (existing.isPresent()) {
      return existing.get().topicId().toString();
    }
    LOG.info("Creating the topic {} on connection {}", topic, connection.toString());
    awaitUnless(
        admin.createTopics(List.of(compacted())).all().thenApply(done -> true),
        TopicExistsException.class);
    return description().topicId().toString();
  }

  /** The brokers learn of a new topic a moment after the controller has answered. */
  TopicDescription description() {
    return describe().orElseThrow(() -> noSuchTopic().retryIn(UNTIL_KNOWN));
  }

  /** Changes nothing. Returns what a job would set up first. */
  String checkWritable() {
    DescribeTopicsOptions withRights =
        new DescribeTopicsOptions().includeAuthorizedOperations(true);
    Optional<Set<AclOperation>> rights =
        awaitUnless(
                admin.describeTopics(List.of(topic), withRights).allTopicNames(),
                UnknownTopicOrPartitionException.class)
            .map(topics -> requireNonNull(topics.get(topic)).authorizedOperations());
    if (rights.isEmpty()) {
      awaitUnless(
          admin
              .createTopics(List.of(compacted()), new CreateTopicsOptions().validateOnly(true))
              .topicId(topic),
          TopicExistsException.class);
      return "The job will create the topic.";
    }
    if (!rights.get().contains(AclOperation.WRITE)) {
      throw ConnectorException.misconfigured(
          "Connection `%s` may not write %s. Grant it Write there."
              .formatted(connection, subject()));
    }
    return TopicRetention.of(settings()).deletes()
        ? "The topic may delete old records, which only a job sends again. Give it"
            + " `cleanup.policy=compact`."
        : "";
  }

  /** Where each partition begins or ends, for a reader of committed records. */
  Map<Integer, Long> offsets(OffsetSpec which) {
    return offsets(which, IsolationLevel.READ_COMMITTED);
  }

  /** The offset that each partition's next record gets, which no open transaction holds back. */
  Map<Integer, Long> writtenEnds() {
    return offsets(OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED);
  }

  Map<Integer, Long> offsets(OffsetSpec which, IsolationLevel level) {
    return offsets(description(), which, level);
  }

  Map<Integer, Long> offsets(TopicDescription description, OffsetSpec which, IsolationLevel level) {
    Map<TopicPartition, OffsetSpec> wanted = new HashMap<>();
    description
        .partitions()
        .forEach(partition -> wanted.put(new TopicPartition(topic, partition.partition()), which));
    Map<Integer, Long> offsets = new HashMap<>();
    awaitUnless(
            admin.listOffsets(wanted, new ListOffsetsOptions(level)).all(),
            UnknownTopicOrPartitionException.class)
        .orElseThrow(this::noSuchTopic)
        .forEach((partition, found) -> offsets.put(partition.partition(), found.offset()));
    return offsets;
  }

  /** The topic's settings; none if this client may not see them. */
  Map<String, String> settings() {
    ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
    Optional<Config> config =
        awaitUnless(admin.describeConfigs(List.of(resource)).all(), ApiException.class)
            .map(all -> all.get(resource));
    if (config.isEmpty() && !hidesSettings) {
      LOG.warn(
          "Connection {} may not see the settings of the topic {}, so defaults are assumed",
          connection.toString(),
          topic);
    }
    hidesSettings = config.isEmpty();
    return config.stream()
        .flatMap(all -> all.entries().stream())
        .filter(entry -> entry.value() != null)
        .collect(Collectors.toMap(ConfigEntry::name, ConfigEntry::value));
  }

  ConnectorException noSuchTopic() {
    return ConnectorException.unavailable(
        "Connection `%s` has no topic `%s`. Create it, or mend `topic`. %s"
            .formatted(connection, topic, Suggestions.choose(topic, allTopics())));
  }

  /** None if this client may not see them. */
  List<String> allTopics() {
    return awaitUnless(admin.listTopics().names(), TopicAuthorizationException.class)
        .orElse(Set.of())
        .stream()
        .sorted()
        .toList();
  }

  ConnectorException failure(Throwable failure) {
    Throwable cause = failure;
    while (cause.getCause() != null && !(cause instanceof ApiException)) {
      cause = cause.getCause();
    }
    if (cause instanceof TimeoutException) {
      return ConnectorException.unavailable(
          ("Connection `%s` gets no answer for %s. Check its address and `properties` in"
                  + " connections.yaml, and that the brokers are up.")
              .formatted(connection, subject()));
    }
    // The parser of sasl.jaas.config quotes the word at which it failed, which may be part of a
    // password.
    boolean mayQuoteSecret =
        String.valueOf(cause.getMessage()).contains("JAAS")
            || Arrays.stream(cause.getStackTrace())
                .anyMatch(frame -> frame.getClassName().endsWith("JaasConfig"));
    return ConnectorException.unavailable(
        "Connection `" + connection + "` cannot use " + subject(),
        mayQuoteSecret ? new KafkaException("`sasl.jaas.config` is missing or not valid") : cause,
        "Check its address and `properties` in connections.yaml, and this client's rights.");
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
  }

  static boolean isCausedBy(@Nullable Throwable failure, Class<? extends ApiException> refusal) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .anyMatch(refusal::isInstance);
  }

  private NewTopic compacted() {
    return new NewTopic(topic, Optional.empty(), Optional.empty())
        .configs(Map.of(TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_COMPACT));
  }

  private String subject() {
    return topic.equals(NO_TOPIC) ? "its topics" : "the topic `" + topic + "`";
  }

  /** Empty if the cluster answers with the given refusal. */
  private <T> Optional<T> awaitUnless(
      KafkaFuture<T> answer, Class<? extends ApiException> refusal) {
    try {
      return Optional.of(answer.get());
    } catch (ExecutionException failed) {
      if (refusal.isInstance(failed.getCause())
          && !(failed.getCause() instanceof TimeoutException)) {
        return Optional.empty();
      }
      throw failure(failed);
    } catch (InterruptedException stopping) {
      Thread.currentThread().interrupt();
      throw new CancellationException("The job is stopping");
    }
  }
}
