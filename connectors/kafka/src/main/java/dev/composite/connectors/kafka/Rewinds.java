package dev.composite.connectors.kafka;

import dev.composite.spi.flink.OffsetAndTime;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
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
    AtomicBoolean differs = new AtomicBoolean();
    new TopicScan(broker, IsolationLevel.READ_UNCOMMITTED, from, until)
        .read(
            page -> {
              for (var record : page) {
                OffsetAndTime found = new OffsetAndTime(record.offset(), record.timestamp());
                if (!found.equals(known.get(record.partition()))) {
                  differs.set(true);
                }
              }
            });
    return differs.get();
  }

  static boolean isAnyPast(Map<Integer, Long> ends, Map<Integer, OffsetAndTime> known) {
    return known.entrySet().stream()
        .anyMatch(last -> last.getValue().offset() >= ends.getOrDefault(last.getKey(), 0L));
  }
}
