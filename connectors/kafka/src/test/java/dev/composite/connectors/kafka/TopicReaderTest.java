package dev.composite.connectors.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.spi.flink.StreamEvent.PartitionStatus;
import dev.composite.spi.flink.StreamEvent.ReaderStatus;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.core.io.InputStatus;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a reader says while it has nothing to fetch, and so needs no broker. */
class TopicReaderTest {
  private static final KafkaPartitionSplit AT_FIVE =
      new KafkaPartitionSplit(new TopicPartition("stock", 0), 5);

  @TempDir private Path folder;
  private final List<Object> emitted = new ArrayList<>();
  private final List<Object> toEnumerator = new ArrayList<>();
  private TopicReader reader;

  @AfterEach
  void stop() throws Exception {
    reader.close();
  }

  @Test
  void aBuildEndsWhenItsPartitionsAreAtTheirEnds() throws Exception {
    start(FakeJob.BUILDING);
    assertThat(poll()).isEqualTo(InputStatus.NOTHING_AVAILABLE);
    assertThat(emitted).isEmpty();

    TopicRetention deleting = TopicRetention.of(Map.of("cleanup.policy", "delete"));
    reader.handleSourceEvents(
        new TopicMetadata("a", Map.of(0, 2L), Map.of(0, 5L), "", false, 9, deleting));
    assertEndsOnceItIsAnswered();
    assertThat(emitted)
        .containsExactly(
            new PartitionStatus(0, 1, 9, 2, 5, 5, false, true, Long.MAX_VALUE),
            new ReaderStatus(true, "", true, false));
  }

  @Test
  void aBuildEndsAtAnOutage() throws Exception {
    start(FakeJob.BUILDING);
    reader.handleSourceEvents(TopicMetadata.failed("It is down."));

    assertEndsOnceItIsAnswered();
    assertThat(emitted).containsExactly(new ReaderStatus(false, "It is down.", false, false));
  }

  @Test
  void aRunningJobIsWokenByAnOutageSaysItOnceAndKeepsItsOffsets() throws Exception {
    start(FakeJob.RUNNING);
    CompletableFuture<Void> available = reader.isAvailable();
    for (int polls = 0; polls < 2; polls++) {
      reader.handleSourceEvents(TopicMetadata.failed("It is down."));
      assertThat(poll()).isEqualTo(InputStatus.NOTHING_AVAILABLE);
    }

    assertThat(available).isDone();
    assertThat(emitted).containsExactly(new ReaderStatus(false, "It is down.", false, false));
    assertThat(reader.snapshotState(1)).containsExactly(AT_FIVE);
  }

  private void start(FakeJob job) throws IOException {
    reader =
        new TopicReader(
            FakeJob.topicIn(folder), job, recording(SourceReaderContext.class, toEnumerator));
    reader.addSplits(List.of(AT_FIVE));
  }

  private void assertEndsOnceItIsAnswered() throws Exception {
    assertThat(poll()).isEqualTo(InputStatus.NOTHING_AVAILABLE);
    reader.handleSourceEvents(TopicMetadata.failed("This was on its way."));
    assertThat(poll()).isEqualTo(InputStatus.NOTHING_AVAILABLE);
    assertThat(toEnumerator).containsExactly(new ReaderEnding());

    CompletableFuture<Void> available = reader.isAvailable();
    reader.handleSourceEvents(new ReaderEnding());
    assertThat(available).isDone();
    assertThat(poll()).isEqualTo(InputStatus.END_OF_INPUT);
  }

  @SuppressWarnings("unchecked")
  private InputStatus poll() throws Exception {
    return reader.pollNext(recording(ReaderOutput.class, emitted));
  }

  private <T> T recording(Class<T> type, List<Object> calls) {
    return type.cast(
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {type},
            (self, method, arguments) -> calls.add(arguments[0])));
  }
}
