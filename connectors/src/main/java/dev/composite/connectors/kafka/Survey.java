package dev.composite.connectors.kafka;

import java.util.Map;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.TopicConfig;

/**
 * What the enumerator last saw of a topic. It goes to every reader.
 *
 * @param problem why the topic cannot be read, or nothing
 * @param replaced whether it is another topic of the same name, so that the offsets read so far
 *     mean nothing
 * @param truncated whether retention has deleted the beginning of a partition
 */
record Survey(
    String topicId,
    Map<TopicPartition, Long> beginnings,
    Map<TopicPartition, Long> ends,
    String problem,
    boolean replaced,
    boolean truncated)
    implements org.apache.flink.api.connector.source.SourceEvent {

  static Survey of(Broker broker) {
    TopicDescription topic = broker.describe().orElseThrow(broker::noSuchTopic);
    Map<TopicPartition, Long> beginnings = broker.offsets(topic, OffsetSpec.earliest());
    // Compaction alone may move a beginning too, but drops no key's latest record.
    boolean truncated =
        beginnings.values().stream().anyMatch(offset -> offset > 0)
            && broker
                .setting(TopicConfig.CLEANUP_POLICY_CONFIG)
                .map(policy -> policy.contains(TopicConfig.CLEANUP_POLICY_DELETE))
                .orElse(true);
    return new Survey(
        topic.topicId().toString(),
        beginnings,
        broker.offsets(topic, OffsetSpec.latest()),
        "",
        false,
        truncated);
  }

  static Survey failed(String problem) {
    return new Survey("", Map.of(), Map.of(), problem, false, false);
  }

  static Survey ofReplaced(String topic) {
    return new Survey(
        "",
        Map.of(),
        Map.of(),
        "The topic `"
            + topic
            + "` was deleted and created again. `composite recompute` rebuilds the table from the"
            + " new one.",
        true,
        false);
  }
}
