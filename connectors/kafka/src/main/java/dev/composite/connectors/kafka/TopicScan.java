package dev.composite.connectors.kafka;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.StreamSupport;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthorizationException;

/**
 * Reads stretches of a topic's records, outside Flink's source.
 *
 * @param from by partition; one that is left out is not read
 * @param until the offset after each stretch
 */
record TopicScan(
    Broker broker, IsolationLevel level, Map<Integer, Long> from, Map<Integer, Long> until) {
  private static final Duration POLL = Duration.ofMillis(500);

  /** All that a reader of committed records can have now. */
  static TopicScan ofAll(Broker broker) {
    return ofAll(broker, broker.description());
  }

  static TopicScan ofAll(Broker broker, TopicDescription topic) {
    IsolationLevel level = IsolationLevel.READ_COMMITTED;
    return new TopicScan(
        broker,
        level,
        broker.offsets(topic, OffsetSpec.earliest(), level),
        broker.offsets(topic, OffsetSpec.latest(), level));
  }

  /** What lies past this scan: open transactions, and the records that wait behind them. */
  TopicScan unsettledRest() {
    return new TopicScan(broker, IsolationLevel.READ_UNCOMMITTED, until, broker.writtenEnds());
  }

  /** Hands over a page at a time. Returns false if this client may not read the topic. */
  boolean read(Consumer<List<ConsumerRecord<byte[], byte[]>>> pages) {
    try {
      consume(
          page -> {
            pages.accept(page);
            return true;
          });
      return true;
    } catch (AuthorizationException writeOnly) {
      return false;
    } catch (KafkaException failure) {
      throw broker.failure(failure);
    }
  }

  /** Hands over pages until one is answered with false. A client that may not read fails. */
  void readWhile(Predicate<List<ConsumerRecord<byte[], byte[]>>> pages) {
    try {
      consume(pages);
    } catch (KafkaException failure) {
      throw broker.failure(failure);
    }
  }

  private void consume(Predicate<List<ConsumerRecord<byte[], byte[]>>> pages) {
    Map<TopicPartition, Long> unread = new HashMap<>();
    from.forEach(
        (partition, start) -> {
          long end = until.getOrDefault(partition, 0L);
          if (start < end) {
            unread.put(new TopicPartition(broker.topic(), partition), end);
          }
        });
    if (unread.isEmpty()) {
      return;
    }

    try (KafkaConsumer<byte[], byte[]> consumer = broker.newConsumer(level)) {
      consumer.assign(unread.keySet());
      unread.keySet().forEach(part -> consumer.seek(part, from.getOrDefault(part.partition(), 0L)));
      while (!unread.isEmpty()) {
        ConsumerRecords<byte[], byte[]> records = consumer.poll(POLL);
        if (records.isEmpty()) {
          stopAtTheEnds(unread);
        }
        if (!pages.test(
            StreamSupport.stream(records.spliterator(), false)
                .filter(record -> record.offset() < until.getOrDefault(record.partition(), 0L))
                .toList())) {
          return;
        }

        List<TopicPartition> done =
            unread.entrySet().stream()
                .filter(end -> consumer.position(end.getKey(), Broker.PATIENCE) >= end.getValue())
                .map(Map.Entry::getKey)
                .toList();
        consumer.pause(done);
        done.forEach(unread::remove);
      }
    }
  }

  /** An open transaction or a restore may keep a stretch's end away. Throws if the brokers go. */
  private void stopAtTheEnds(Map<TopicPartition, Long> unread) {
    Map<Integer, Long> ends = broker.offsets(OffsetSpec.latest(), level);
    unread.replaceAll((part, end) -> Math.min(end, ends.getOrDefault(part.partition(), 0L)));
  }
}
