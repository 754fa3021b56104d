package dev.composite.connectors.kafka;

import dev.composite.config.connection.ConnectionException;
import dev.composite.spi.flink.StreamContext;
import dev.composite.spi.flink.StreamEvent;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Emits each record as a message. One whose schema cannot be had is held, and its reader waits. It
 * is made by that reader, and never serialized.
 */
final class MessageEvents implements KafkaRecordDeserializationSchema<StreamEvent> {
  private static final long serialVersionUID = 1;

  /** A record that waits for the registry, and why. */
  record HeldRecord(ConsumerRecord<byte[], byte[]> record, String problem) {}

  private final StreamContext job;
  private final transient MessageDeserializer messages;
  private transient @Nullable HeldRecord held;

  MessageEvents(TopicOrigin origin, StreamContext job) {
    this.job = job;
    messages = new MessageDeserializer(origin);
  }

  @Override
  public void deserialize(ConsumerRecord<byte[], byte[]> record, Collector<StreamEvent> events) {
    offer(record, events::collect);
  }

  @Override
  public TypeInformation<StreamEvent> getProducedType() {
    return TypeInformation.of(StreamEvent.class);
  }

  Optional<HeldRecord> held() {
    return Optional.ofNullable(held);
  }

  void retry(Consumer<StreamEvent> events) {
    if (held != null) {
      offer(held.record(), events);
    }
  }

  private void offer(ConsumerRecord<byte[], byte[]> record, Consumer<StreamEvent> events) {
    StreamEvent message;
    try {
      message = messages.messageOf(record);
    } catch (ConnectionException unreachable) {
      held = new HeldRecord(record, job.redacted(unreachable));
      return;
    }
    held = null;
    events.accept(message);
  }
}
