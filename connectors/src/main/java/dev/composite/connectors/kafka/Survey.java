package dev.composite.connectors.kafka;

import java.util.Map;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;

/**
 * What the enumerator last saw of a topic. It goes to every reader.
 *
 * @param problem why the topic cannot be read, or nothing
 * @param replaced whether it is another topic of the same name, so that the offsets read so far
 *     mean nothing
 */
record Survey(
    String topicId,
    Map<TopicPartition, Long> beginnings,
    Map<TopicPartition, Long> ends,
    String problem,
    boolean replaced)
    implements org.apache.flink.api.connector.source.SourceEvent {

  static Survey of(Broker broker) {
    TopicDescription topic = broker.describe().orElseThrow(broker::noSuchTopic);
    return new Survey(
        topic.topicId().toString(),
        broker.offsets(topic, OffsetSpec.earliest()),
        broker.offsets(topic, OffsetSpec.latest()),
        "",
        false);
  }

  static Survey failed(String problem) {
    return new Survey("", Map.of(), Map.of(), problem, false);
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
        true);
  }
}
