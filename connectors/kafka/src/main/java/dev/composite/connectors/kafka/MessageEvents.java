package dev.composite.connectors.kafka;

import dev.composite.config.connection.ConnectionException;
import dev.composite.config.value.Texts;
import dev.composite.job.failure.Redaction;
import dev.composite.packed.Packed;
import java.util.Base64;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Makes an event of a record. No record makes it throw: one whose schema cannot be had is held, and
 * its reader waits.
 */
final class MessageEvents implements KafkaRecordDeserializationSchema<TopicEvent> {
  private static final long serialVersionUID = 1;

  /** A record that waits for the registry, and why. */
  record Held(ConsumerRecord<byte[], byte[]> record, String problem) {}

  private final TopicOrigin origin;
  private final transient @Nullable AvroRecords avro;
  private transient @Nullable Held held;

  MessageEvents(TopicOrigin origin) {
    this.origin = origin;
    avro = origin.isAvro() ? new AvroRecords(origin) : null;
  }

  /** Throws a {@link ConnectionException} while the registry cannot be asked. */
  TopicEvent.Message of(ConsumerRecord<byte[], byte[]> record) {
    Packed value =
        record.value() == null
            ? null
            : Packed.wrap(avro == null ? record.value() : avro.valueOf(record));
    return new TopicEvent.Message(
        record.partition(), record.offset(), record.timestamp(), keyOf(record), value);
  }

  @Override
  public void deserialize(ConsumerRecord<byte[], byte[]> record, Collector<TopicEvent> events) {
    offer(record, events::collect);
  }

  @Override
  public TypeInformation<TopicEvent> getProducedType() {
    return TopicEvent.TYPE;
  }

  Optional<Held> held() {
    return Optional.ofNullable(held);
  }

  void retry(Consumer<TopicEvent> events) {
    if (held != null) {
      offer(held.record(), events);
    }
  }

  private void offer(ConsumerRecord<byte[], byte[]> record, Consumer<TopicEvent> events) {
    TopicEvent.Message message;
    try {
      message = of(record);
    } catch (ConnectionException unreachable) {
      held = new Held(record, new Redaction(origin.connection()).of(unreachable));
      return;
    }
    held = null;
    events.accept(message);
  }

  private String keyOf(ConsumerRecord<byte[], byte[]> record) {
    byte[] key = record.key();
    if (key == null) {
      return "";
    }
    Optional<String> decoded = avro == null ? Optional.empty() : avro.keyOf(record);
    return decoded
        .or(() -> Texts.ofUtf8(key))
        .orElseGet(() -> Base64.getEncoder().encodeToString(key));
  }
}
