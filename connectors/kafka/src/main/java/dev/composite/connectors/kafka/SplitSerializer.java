package dev.composite.connectors.kafka;

import dev.composite.spi.flink.StreamContext;
import java.io.IOException;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplitSerializer;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/** Keeps a reader's offsets in the layout of Flink's Kafka connector, under the job's version. */
record SplitSerializer(StreamContext job)
    implements SimpleVersionedSerializer<KafkaPartitionSplit> {
  private static final KafkaPartitionSplitSerializer KAFKA = new KafkaPartitionSplitSerializer();

  /** The connector's own, which earlier releases have as their version. */
  private static final int LAYOUT = 0;

  @Override
  public int getVersion() {
    return job.stateVersion();
  }

  @Override
  public byte[] serialize(KafkaPartitionSplit split) throws IOException {
    return KAFKA.serialize(split);
  }

  @Override
  public KafkaPartitionSplit deserialize(int version, byte[] bytes) throws IOException {
    KafkaPartitionSplit split = KAFKA.deserialize(LAYOUT, bytes);
    return job.mustReplay(version) ? new KafkaPartitionSplit(split.getTopicPartition(), 0) : split;
  }
}
