package dev.composite.connectors.kafka;

import dev.composite.spi.flink.StreamEvent;
import java.util.Map;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.kafka.clients.admin.TopicDescription;

/**
 * What was last seen of a topic. It goes to every reader.
 *
 * @param beginnings by partition, as are the ends
 * @param problem why the topic cannot be read, or nothing
 * @param replaced whether it is another topic of the same name, so that the offsets read so far
 *     mean nothing
 * @param at when the brokers were asked
 */
record TopicMetadata(
    String topicId,
    Map<Integer, Long> beginnings,
    Map<Integer, Long> ends,
    String problem,
    boolean replaced,
    long at,
    TopicRetention retention)
    implements SourceEvent {

  static TopicMetadata of(Broker broker, long now) {
    TopicDescription topic = broker.describe().orElseThrow(broker::noSuchTopic);
    TopicScan all = TopicScan.ofAll(broker, topic);
    TopicRetention retention = TopicRetention.of(broker.settings());
    return new TopicMetadata(
        topic.topicId().toString(), all.from(), all.until(), "", false, now, retention);
  }

  static TopicMetadata failed(String problem) {
    return new TopicMetadata("", Map.of(), Map.of(), problem, false, 0, TopicRetention.UNKNOWN);
  }

  static TopicMetadata ofReplaced(String topic) {
    String problem =
        "The topic `" + topic + "` was deleted and created again, or is on another cluster.";
    return new TopicMetadata("", Map.of(), Map.of(), problem, true, 0, TopicRetention.UNKNOWN);
  }

  /** Compaction alone may move a beginning too, but drops no key's latest record. */
  boolean truncated() {
    return retention.deletes() && beginnings.values().stream().anyMatch(offset -> offset > 0);
  }

  StreamEvent statusOf(int partition, long position, boolean waiting) {
    return new StreamEvent.PartitionStatus(
        partition,
        ends.size(),
        at,
        beginnings.getOrDefault(partition, 0L),
        position,
        ends.getOrDefault(partition, 0L),
        waiting,
        retention.deletes(),
        retention.tombstoneMillis());
  }
}
