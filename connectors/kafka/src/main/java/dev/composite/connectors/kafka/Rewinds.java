package dev.composite.connectors.kafka;

import dev.composite.spi.flink.OffsetAndTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.IsolationLevel;

/** Tells whether a topic has gone back, as one that is restored does while it keeps its id. */
final class Rewinds {
  private Rewinds() {}

  /**
   * Whether it has gone back to before any of these records, which are by partition. One that
   * retention has taken says nothing, and a client that may not read goes by the ends alone.
   */
  static boolean isAnyUndone(Broker broker, Map<Integer, OffsetAndTime> known) {
    if (isAnyPast(broker.writtenEnds(), known)) {
      return true;
    }

    Map<Integer, Long> from = new HashMap<>();
    Map<Integer, Long> until = new HashMap<>();
    known.forEach(
        (partition, record) -> {
          if (record.timestamp() != OffsetAndTime.UNKNOWN_TIME) {
            from.put(partition, record.offset());
            until.put(partition, record.offset() + 1);
          }
        });
    List<ConsumerRecord<byte[], byte[]>> found = new ArrayList<>();
    new TopicScan(broker, IsolationLevel.READ_UNCOMMITTED, from, until).read(found::addAll);
    return found.stream()
        .anyMatch(
            record ->
                !new OffsetAndTime(record.offset(), record.timestamp())
                    .equals(known.get(record.partition())));
  }

  static boolean isAnyPast(Map<Integer, Long> ends, Map<Integer, OffsetAndTime> known) {
    return known.entrySet().stream()
        .anyMatch(last -> last.getValue().offset() >= ends.getOrDefault(last.getKey(), 0L));
  }
}
