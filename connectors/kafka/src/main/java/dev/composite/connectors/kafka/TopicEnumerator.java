package dev.composite.connectors.kafka;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.connector.source.SplitsAssignment;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Hands a topic's partitions to the readers, and tells them what the first one's {@link
 * MetadataPoller} has seen. It takes the place of the enumerator of Flink's Kafka connector, which
 * fails the job when a broker is down and keeps its end offsets to itself.
 */
final class TopicEnumerator implements SplitEnumerator<KafkaPartitionSplit, TopicAssignment> {
  private static final Logger LOG = LoggerFactory.getLogger(TopicEnumerator.class);

  private final String name;
  private final String topic;
  private final SplitEnumeratorContext<KafkaPartitionSplit> context;
  private final Set<Integer> assigned;
  private final Set<Integer> ended = new HashSet<>();
  private String topicId;
  private @Nullable TopicMetadata latest;

  /** The name is the source's, for the log. */
  TopicEnumerator(
      String name,
      String topic,
      SplitEnumeratorContext<KafkaPartitionSplit> context,
      TopicAssignment state) {
    this.name = name;
    this.topic = topic;
    this.context = context;
    assigned = new HashSet<>(state.partitions());
    topicId = state.topicId();
  }

  @Override
  public void start() {}

  @Override
  public void addReader(int subtask) {
    ended.remove(subtask);
    if (latest != null) {
      assign(subtask, latest);
    }
  }

  @Override
  public void addSplitsBack(List<KafkaPartitionSplit> splits, int subtask) {
    splits.forEach(split -> assigned.remove(split.getPartition()));
  }

  @Override
  public void handleSplitRequest(int subtask, @Nullable String host) {}

  @Override
  public TopicAssignment snapshotState(long checkpointId) {
    return new TopicAssignment(topicId, Set.copyOf(assigned));
  }

  @Override
  public void close() {}

  @Override
  public void handleSourceEvent(int subtask, SourceEvent event) {
    if (!(event instanceof TopicMetadata metadata)) {
      ended.add(subtask);
      context.sendEventToSourceReader(subtask, event);
      return;
    }
    if (topicId.isEmpty()) {
      topicId = metadata.topicId();
    }
    TopicMetadata now =
        metadata.problem().isEmpty() && !metadata.topicId().equals(topicId)
            ? TopicMetadata.ofReplaced(topic)
            : metadata;
    logChange(now);
    latest = now;
    context.registeredReaders().keySet().stream()
        .filter(reader -> !ended.contains(reader))
        .forEach(reader -> assign(reader, now));
  }

  private void logChange(TopicMetadata now) {
    if (latest != null
        && latest.problem().equals(now.problem())
        && latest.ends().size() == now.ends().size()) {
      return;
    }
    if (now.problem().isEmpty()) {
      LOG.info("{} reads the topic {}; partitions: {}", name, topic, now.ends().size());
    } else {
      LOG.warn("{} cannot be read, and is tried again. {}", name, now.problem());
    }
  }

  /** A reader starts on its partitions when the metadata that follows them arrives. */
  private void assign(int subtask, TopicMetadata metadata) {
    List<KafkaPartitionSplit> splits = new ArrayList<>();
    for (Map.Entry<Integer, Long> start : metadata.beginnings().entrySet()) {
      int partition = start.getKey();
      if (partition % context.currentParallelism() == subtask && assigned.add(partition)) {
        splits.add(new KafkaPartitionSplit(new TopicPartition(topic, partition), start.getValue()));
      }
    }
    if (!splits.isEmpty()) {
      context.assignSplits(new SplitsAssignment<>(Map.of(subtask, splits)));
    }
    context.sendEventToSourceReader(subtask, metadata);
  }
}
