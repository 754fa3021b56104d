package dev.composite.connectors.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.connector.source.SplitsAssignment;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

/** There are two readers. */
class TopicEnumeratorTest {
  private final List<String> told = new ArrayList<>();

  @Test
  void eachPartitionGoesToOneReaderOnceAheadOfTheMetadata() {
    TopicEnumerator enumerator = enumerator(TopicAssignment.NOTHING);
    enumerator.handleSourceEvent(0, metadata("a", Map.of(0, 5L, 1, 0L)));
    assertThat(told).containsExactly("0 reads 0@5", "0 sees a", "1 reads 1@0", "1 sees a");

    told.clear();
    enumerator.handleSourceEvent(0, metadata("a", Map.of(0, 5L, 1, 0L, 2, 0L)));
    assertThat(told).containsExactly("0 reads 2@0", "0 sees a", "1 sees a");
    assertThat(enumerator.snapshotState(1)).isEqualTo(new TopicAssignment("a", Set.of(0, 1, 2)));
  }

  @Test
  void aReaderThatComesBackGetsWhatItHadNotCheckpointed() {
    TopicEnumerator enumerator = enumerator(new TopicAssignment("a", Set.of(0, 1)));
    enumerator.handleSourceEvent(0, metadata("a", Map.of(0, 0L, 1, 0L)));
    enumerator.addSplitsBack(List.of(new KafkaPartitionSplit(new TopicPartition("t", 1), 0)), 1);
    enumerator.addReader(1);

    assertThat(told).containsExactly("0 sees a", "1 sees a", "1 reads 1@0", "1 sees a");
  }

  @Test
  void anotherTopicOfTheSameNameIsNotReadAndAnOutageIsNotTakenForOne() {
    TopicEnumerator enumerator = enumerator(new TopicAssignment("a", Set.of()));
    enumerator.handleSourceEvent(0, TopicMetadata.failed("It is down."));
    enumerator.handleSourceEvent(0, metadata("b", Map.of(0, 0L)));

    assertThat(told).containsExactly("0 sees ", "1 sees ", "0 sees another", "1 sees another");
    assertThat(enumerator.snapshotState(1).topicId()).isEqualTo("a");
  }

  private static TopicMetadata metadata(String id, Map<Integer, Long> beginnings) {
    return new TopicMetadata(id, beginnings, beginnings, "", false, 0, TopicRetention.UNKNOWN);
  }

  @SuppressWarnings("unchecked")
  private TopicEnumerator enumerator(TopicAssignment state) {
    Object context =
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {SplitEnumeratorContext.class},
            (self, method, arguments) ->
                switch (method.getName()) {
                  case "currentParallelism" -> 2;
                  case "registeredReaders" -> new TreeMap<>(Map.of(0, "", 1, ""));
                  case "assignSplits" ->
                      assign((SplitsAssignment<KafkaPartitionSplit>) arguments[0]);
                  default -> tell((Integer) arguments[0], (TopicMetadata) arguments[1]);
                });
    return new TopicEnumerator(
        "s", "t", (SplitEnumeratorContext<KafkaPartitionSplit>) context, state);
  }

  private boolean assign(SplitsAssignment<KafkaPartitionSplit> splits) {
    for (var reader : splits.assignment().entrySet()) {
      for (KafkaPartitionSplit split : reader.getValue()) {
        told.add(
            reader.getKey() + " reads " + split.getPartition() + "@" + split.getStartingOffset());
      }
    }
    return true;
  }

  private boolean tell(int reader, TopicMetadata metadata) {
    return told.add(reader + " sees " + (metadata.replaced() ? "another" : metadata.topicId()));
  }
}
