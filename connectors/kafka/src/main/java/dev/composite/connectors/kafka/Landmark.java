package dev.composite.connectors.kafka;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.common.IsolationLevel;

/**
 * A record that a partition is known to have had. A topic that is restored keeps its id and uses
 * its offsets again, so only the record's time shows it once the topic has grown past that point.
 */
record Landmark(long offset, long timestamp) {
  static final long UNKNOWN_TIME = Long.MIN_VALUE;

  /**
   * Whether the topic has gone back to before any of these, which are by partition. One that
   * retention has taken says nothing, and a client that may not read goes by the ends alone.
   */
  static boolean isAnyUndone(Broker broker, Map<Integer, Landmark> landmarks) {
    if (isAnyPast(broker.writtenEnds(), landmarks)) {
      return true;
    }

    Map<Integer, Long> from = new HashMap<>();
    Map<Integer, Long> until = new HashMap<>();
    landmarks.forEach(
        (partition, landmark) -> {
          if (landmark.timestamp != UNKNOWN_TIME) {
            from.put(partition, landmark.offset);
            until.put(partition, landmark.offset + 1);
          }
        });
    AtomicBoolean differs = new AtomicBoolean();
    new TopicScan(broker, IsolationLevel.READ_UNCOMMITTED, from, until)
        .read(
            page -> {
              for (var record : page) {
                Landmark found = new Landmark(record.offset(), record.timestamp());
                if (!found.equals(landmarks.get(record.partition()))) {
                  differs.set(true);
                }
              }
            });
    return differs.get();
  }

  static boolean isAnyPast(Map<Integer, Long> ends, Map<Integer, Landmark> landmarks) {
    return landmarks.entrySet().stream()
        .anyMatch(mark -> mark.getValue().offset >= ends.getOrDefault(mark.getKey(), 0L));
  }
}
