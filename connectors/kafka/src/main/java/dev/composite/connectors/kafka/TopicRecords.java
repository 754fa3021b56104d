package dev.composite.connectors.kafka;

import dev.composite.packed.Packed;
import dev.composite.spi.Format;
import dev.composite.spi.RecordSink;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/** Reads the start of a topic from outside a job, for a sample. */
final class TopicRecords {
  private TopicRecords() {}

  /** It goes on until the sink has had enough or the topic ends. */
  static void read(TopicOrigin origin, RecordSink sink) {
    try (Broker broker = new Broker(origin.connection(), origin.topic())) {
      Map<TopicPartition, Long> ends = Survey.of(broker).ends();
      try (KafkaConsumer<byte[], byte[]> consumer =
          broker.newConsumer(IsolationLevel.READ_COMMITTED)) {
        consumer.assign(ends.keySet());
        consumer.seekToBeginning(ends.keySet());
        consume(consumer, ends, origin, sink);
      } catch (KafkaException failure) {
        throw broker.failure(failure);
      }
    }
  }

  private static void consume(
      KafkaConsumer<byte[], byte[]> consumer,
      Map<TopicPartition, Long> ends,
      TopicOrigin origin,
      RecordSink sink) {
    MessageEvents messages = new MessageEvents(origin);
    Format.MessageParser values = origin.parser();
    Instant deadline = Instant.now().plus(Broker.PATIENCE);
    while (Instant.now().isBefore(deadline)
        && ends.entrySet().stream()
            .anyMatch(end -> consumer.position(end.getKey(), Broker.PATIENCE) < end.getValue())) {
      for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(200))) {
        Packed value = messages.of(record).value();
        if (value != null && !sink.record(values.parse(value.unwrap(), record::topic))) {
          return;
        }
      }
    }
  }
}
