package dev.composite.connectors.kafka;

import dev.composite.spi.flink.StreamContext;
import dev.composite.spi.flink.StreamEvent;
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
record TopicSource(TopicOrigin origin, StreamContext job)
    implements Source<StreamEvent, KafkaPartitionSplit, TopicAssignment> {

  @Override
  public Boundedness getBoundedness() {
    return job.boundedness();
  }

  @Override
  public SourceReader<StreamEvent, KafkaPartitionSplit> createReader(SourceReaderContext context) {
    return new TopicReader(origin, job, job.labelled(context));
  }

  @Override
  public SplitEnumerator<KafkaPartitionSplit, TopicAssignment> createEnumerator(
      SplitEnumeratorContext<KafkaPartitionSplit> context) {
    return restoreEnumerator(context, TopicAssignment.NOTHING);
  }

  @Override
  public SplitEnumerator<KafkaPartitionSplit, TopicAssignment> restoreEnumerator(
      SplitEnumeratorContext<KafkaPartitionSplit> context, TopicAssignment state) {
    return new TopicEnumerator(job.name(), origin.topic(), context, state);
  }

  @Override
  public SimpleVersionedSerializer<KafkaPartitionSplit> getSplitSerializer() {
    return new SplitSerializer(job);
  }

  @Override
  public SimpleVersionedSerializer<TopicAssignment> getEnumeratorCheckpointSerializer() {
    return new TopicAssignment.AssignmentSerializer(job);
  }
}
