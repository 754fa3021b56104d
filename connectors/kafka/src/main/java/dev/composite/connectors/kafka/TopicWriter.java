package dev.composite.connectors.kafka;

import dev.composite.config.plan.Target;
import dev.composite.spi.Bisection;
import dev.composite.spi.DeliveryContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.CancellationException;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * Writes messages to one topic, which it creates if need be, and waits until the brokers have them.
 * It writes all partitions at once, through the one producer that has the transactional id.
 *
 * <p>Flink's Kafka sink cannot report a refused record, nor say when a page is durable.
 */
final class TopicWriter implements AutoCloseable {
  private static final int USUAL_MAX_BYTES = 1 << 20;
  private static final int BATCH_BYTES = 128 << 10;
  private static final int ENVELOPE_BYTES = 256;
  private static final int BUFFER_BYTES = 32 << 20;

  /** Without transactions, no more than this are sent between two looks at the store's fence. */
  private static final int UNFENCED_MESSAGES = 100;

  /**
   * One message.
   *
   * @param about what it is listed under if it is refused
   * @param value null for a tombstone
   */
  record Outgoing(String about, String key, @Nullable Bytes value) {}

  private final Broker broker;
  private final List<Header> headers;
  private final String topicId;
  private final int maxBytes;
  private final DeliveryContext context;
  private final FencedProducer producer;
  private final TopicPositions positions;
  private final boolean choosesPartitions;

  TopicWriter(Target target, DeliveryContext context) {
    this.context = context;
    String composite = context.composite();
    headers = List.of(new OwnMessages(composite).header());
    broker = new Broker(target.connection(), target.name());
    try {
      topicId = broker.idAfterCreating();
      maxBytes =
          Math.min(
              BUFFER_BYTES,
              Optional.ofNullable(broker.settings().get(TopicConfig.MAX_MESSAGE_BYTES_CONFIG))
                  .map(Integer::parseInt)
                  .orElse(USUAL_MAX_BYTES));
      String role = target.carriesActivity() ? "activity" : "rows";
      context.checkFence();
      producer =
          FencedProducer.open(
              properties(),
              String.join(".", "composite", composite, role, target.name()),
              broker::keepsNoTransactions);
    } catch (RuntimeException failure) {
      broker.close();
      throw failure instanceof KafkaException ? broker.failure(failure) : failure;
    }

    try {
      positions = new TopicPositions(broker, topicId, context, producer.isTransactional());
    } catch (RuntimeException failure) {
      close();
      throw failure;
    }
    choosesPartitions = !properties().containsKey(ProducerConfig.PARTITIONER_CLASS_CONFIG);
  }

  TopicPositions positions() {
    return positions;
  }

  Broker broker() {
    return broker;
  }

  /** Differs for a topic that was deleted and created again. */
  String topicId() {
    return topicId;
  }

  void probe() {
    if (broker.describe().filter(topic -> topic.topicId().toString().equals(topicId)).isEmpty()) {
      throw broker.noSuchTopic();
    }
    positions.probe();
  }

  boolean fits(Outgoing message) {
    return ENVELOPE_BYTES + bytesOf(message) <= maxBytes;
  }

  /** Returns what was refused, each with its reason. The rest is durable. */
  Map<String, String> write(List<Outgoing> messages) {
    Map<String, String> refused = new HashMap<>();
    List<Outgoing> fitting = new ArrayList<>();
    for (Outgoing message : messages) {
      if (bytesOf(message) > maxBytes) {
        refused.put(message.about(), tooLarge());
      } else {
        fitting.add(message);
      }
    }
    try {
      int step = producer.isTransactional() ? fitting.size() : UNFENCED_MESSAGES;
      for (int start = 0; start < fitting.size(); start += step) {
        Bisection.write(
            fitting.subList(start, Math.min(fitting.size(), start + step)),
            this::send,
            (message, refusal) -> refused.put(message.about(), reason(refusal)));
      }
    } catch (InterruptedException | InterruptException stopping) {
      Thread.currentThread().interrupt();
      throw new CancellationException("The job is stopping");
    } catch (KafkaException failure) {
      throw broker.failure(failure);
    }
    return refused;
  }

  @Override
  public void close() {
    try (broker) {
      producer.close();
    }
  }

  private ProducerRecord<byte[], byte[]> record(Outgoing message) {
    Bytes value = message.value();
    byte[] key = KeyText.bytes(message.key());
    return new ProducerRecord<>(
        broker.topic(),
        choosesPartitions ? positions.partitionOf(key) : null,
        key,
        value == null ? null : value.get(),
        headers);
  }

  private static int bytesOf(Outgoing message) {
    Bytes value = message.value();
    return Utils.utf8Length(message.key()) + (value == null ? 0 : value.get().length);
  }

  private Optional<Throwable> send(List<Outgoing> messages) throws InterruptedException {
    context.checkFence();
    return producer.send(messages.stream().map(this::record).toList(), positions::note);
  }

  private String reason(Throwable refusal) {
    return refusal instanceof RecordTooLargeException
        ? tooLarge()
        : String.valueOf(refusal.getMessage());
  }

  private String tooLarge() {
    return String.format(
        Locale.ROOT, "it is larger than the topic takes; its `max.message.bytes` is %,d", maxBytes);
  }

  /**
   * The producer knows the topic's limit, so it refuses one record and never makes a batch that the
   * broker would.
   */
  private Properties properties() {
    long patience = Broker.PATIENCE.toMillis();
    // The producer refuses a delivery timeout that has no room for a request, whoever set which.
    long linger = millis(ProducerConfig.LINGER_MS_CONFIG, 0);
    long allowed = millis(ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, Integer.MAX_VALUE);
    long request =
        millis(ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG, Math.min(patience, allowed / 2));
    long delivery = Math.min(allowed, linger + request + patience);
    return Broker.properties(
        broker.connection(),
        Map.of(
            ProducerConfig.MAX_BLOCK_MS_CONFIG, String.valueOf(patience),
            ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG, String.valueOf(request),
            ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, String.valueOf(delivery),
            ProducerConfig.BATCH_SIZE_CONFIG, String.valueOf(Math.min(BATCH_BYTES, maxBytes)),
            ProducerConfig.MAX_REQUEST_SIZE_CONFIG, String.valueOf(maxBytes)),
        Map.of(
            ProducerConfig.ACKS_CONFIG, "all", ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, "true"));
  }

  /** A time among the connection's own settings. */
  private long millis(String name, long otherwise) {
    String value = broker.connection().options(ClusterOptions.class).properties().get(name);
    return value == null ? otherwise : (Long) ConfigDef.parseType(name, value, ConfigDef.Type.LONG);
  }
}
