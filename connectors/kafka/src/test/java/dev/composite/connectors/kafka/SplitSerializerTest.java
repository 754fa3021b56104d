package dev.composite.connectors.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.plan.Expansion;
import dev.composite.config.plan.Shaping;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class SplitSerializerTest {
  @Test
  void aTopicThatAnEarlierReleaseHasUnpivotedWithItsTotalsIsReadAgain() throws IOException {
    Expansion unpivot = new Expansion.Unpivot(List.of("id"), "month", "amount");
    SplitSerializer splits =
        new SplitSerializer(
            new Shaping(
                Set.of(), Map.of(), unpivot, Map.of(), Map.of(), null, List.of("id"), Set.of()));
    byte[] saved = splits.serialize(new KafkaPartitionSplit(new TopicPartition("t", 0), 7));

    assertThat(splits.deserialize(0, saved).getStartingOffset()).isZero();
    assertThat(splits.deserialize(splits.getVersion(), saved).getStartingOffset()).isEqualTo(7);
  }
}
