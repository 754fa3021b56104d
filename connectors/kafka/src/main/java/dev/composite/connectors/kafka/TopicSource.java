package dev.composite.connectors.kafka;

import dev.composite.config.plan.SourcePlan;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/**
 * A topic from its beginning, committed records only. In a build it ends where the topic did at the
 * start.
 */
final class TopicSource implements Source<TopicEvent, KafkaPartitionSplit, Assigned> {
  private static final long serialVersionUID = 1;

  private final String id;
  private final SourcePlan source;
  private final TopicOrigin origin;
  private final Boundedness boundedness;

  TopicSource(String id, SourcePlan source, TopicOrigin origin, Boundedness boundedness) {
    this.id = id;
    this.source = source;
    this.origin = origin;
    this.boundedness = boundedness;
  }

  @Override
  public Boundedness getBoundedness() {
    return boundedness;
  }

  @Override
  public SourceReader<TopicEvent, KafkaPartitionSplit> createReader(SourceReaderContext context) {
    return new TopicReader(
        name(), origin, boundedness, new LabelledContext(context, id, source.alias()));
  }

  @Override
  public SplitEnumerator<KafkaPartitionSplit, Assigned> createEnumerator(
      SplitEnumeratorContext<KafkaPartitionSplit> context) {
    return restoreEnumerator(context, Assigned.NOTHING);
  }

  @Override
  public SplitEnumerator<KafkaPartitionSplit, Assigned> restoreEnumerator(
      SplitEnumeratorContext<KafkaPartitionSplit> context, Assigned state) {
    return new TopicEnumerator(name(), origin, context, state);
  }

  @Override
  public SimpleVersionedSerializer<KafkaPartitionSplit> getSplitSerializer() {
    return new SplitSerializer(source.shaping());
  }

  @Override
  public SimpleVersionedSerializer<Assigned> getEnumeratorCheckpointSerializer() {
    return new Assigned.Serializer();
  }

  private String name() {
    return id + ": source " + source.alias();
  }
}
