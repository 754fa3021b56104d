package dev.composite.connectors.kafka;

import dev.composite.config.plan.Shaping;
import dev.composite.config.value.FieldType;
import dev.composite.config.value.ValueType;
import dev.composite.operators.codec.StateFormat;
import java.io.IOException;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplitSerializer;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/**
 * Keeps a reader's offsets. The source's table has its rows only as they were shaped, so where an
 * earlier release may have shaped them otherwise, what the topic still has is read once more.
 */
record SplitSerializer(Shaping shaping) implements SimpleVersionedSerializer<KafkaPartitionSplit> {
  private static final KafkaPartitionSplitSerializer KAFKA = new KafkaPartitionSplitSerializer();

  /** The connector's own, which earlier releases have as their version. */
  private static final int LAYOUT = 0;

  @Override
  public int getVersion() {
    return StateFormat.CURRENT;
  }

  @Override
  public byte[] serialize(KafkaPartitionSplit split) throws IOException {
    return KAFKA.serialize(split);
  }

  @Override
  public KafkaPartitionSplit deserialize(int version, byte[] bytes) throws IOException {
    KafkaPartitionSplit split = KAFKA.deserialize(LAYOUT, bytes);
    return version < StateFormat.CORRECTED_VALUES && shaping.calculates() && keepsItsKeys()
        ? new KafkaPartitionSplit(split.getTopicPartition(), 0)
        : split;
  }

  /** A row that came again under another key would count twice. */
  private boolean keepsItsKeys() {
    return shaping.key().stream()
        .noneMatch(field -> shaping.computed().containsKey(field) || isDated(field));
  }

  private boolean isDated(String field) {
    ValueType type = shaping.types().get(field);
    return type != null && (type.kind() == FieldType.DATE || type.kind() == FieldType.TIMESTAMP);
  }
}
