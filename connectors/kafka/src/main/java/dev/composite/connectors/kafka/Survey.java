package dev.composite.connectors.kafka;

import java.util.Map;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;

/**
 * What was last seen of a topic. It goes to every reader.
 *
 * @param problem why the topic cannot be read, or nothing
 * @param replaced whether it is another topic of the same name, so that the offsets read so far
 *     mean nothing
 * @param at when the look began
 */
record Survey(
    String topicId,
    Map<TopicPartition, Long> beginnings,
    Map<TopicPartition, Long> ends,
    String problem,
    boolean replaced,
    long at,
    Retention retention)
    implements org.apache.flink.api.connector.source.SourceEvent {

  static Survey of(Broker broker) {
    long at = System.currentTimeMillis();
    TopicDescription topic = broker.describe().orElseThrow(broker::noSuchTopic);
    return new Survey(
        topic.topicId().toString(),
        broker.offsets(topic, OffsetSpec.earliest()),
        broker.offsets(topic, OffsetSpec.latest()),
        "",
        false,
        at,
        Retention.of(broker.settings()));
  }

  /** Compaction alone may move a beginning too, but drops no key's latest record. */
  boolean truncated() {
    return retention.deletes() && beginnings.values().stream().anyMatch(offset -> offset > 0);
  }

  TopicEvent.Look lookAt(KafkaPartitionSplit split, boolean waiting) {
    return new TopicEvent.Look(
        split.getPartition(),
        ends.size(),
        at,
        beginnings.getOrDefault(split.getTopicPartition(), 0L),
        split.getStartingOffset(),
        ends.getOrDefault(split.getTopicPartition(), 0L),
        waiting,
        retention);
  }

  static Survey failed(String problem) {
    return new Survey("", Map.of(), Map.of(), problem, false, 0, Retention.UNKNOWN);
  }

  static Survey ofReplaced(String topic) {
    String problem =
        "The topic `" + topic + "` was deleted and created again, or is on another cluster.";
    return new Survey("", Map.of(), Map.of(), problem, true, 0, Retention.UNKNOWN);
  }
}
