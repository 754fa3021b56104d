package dev.composite.connectors.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.util.HexFormat;
import java.util.Set;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

/** The bytes here are those that released versions have written. */
class SplitSerializerTest {
  private static final HexFormat HEX = HexFormat.of();

  @Test
  void aSplitKeepsItsOffsetUnlessTheJobHasItReadAgain() throws IOException {
    SplitSerializer splits = new SplitSerializer(FakeJob.RUNNING);
    byte[] saved = splits.serialize(new KafkaPartitionSplit(new TopicPartition("t", 0), 7));

    assertThat(HEX.formatHex(saved)).isEqualTo("0001740000000000000000000000078000000000000000");
    assertThat(splits.deserialize(0, saved).getStartingOffset()).isZero();
    assertThat(splits.deserialize(splits.getVersion(), saved).getStartingOffset()).isEqualTo(7);
  }

  @Test
  void theEnumeratorsStateKeepsItsLayoutAndANewerOneIsRefused() throws IOException {
    var serializer = new TopicAssignment.AssignmentSerializer(FakeJob.RUNNING);
    TopicAssignment assignment = new TopicAssignment("id", Set.of(3));
    byte[] saved = serializer.serialize(assignment);

    assertThat(HEX.formatHex(saved)).isEqualTo("0002696400000003");
    assertThat(serializer.deserialize(5, saved)).isEqualTo(assignment);
    assertThatIOException().isThrownBy(() -> serializer.deserialize(9, saved));
  }
}
