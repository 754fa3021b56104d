package dev.composite.job.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.table.ActivityCode;
import dev.composite.config.table.Finding;
import dev.composite.config.value.Value;
import dev.composite.operators.flow.SourceEvent;
import dev.composite.spi.RawRecord;
import dev.composite.spi.flink.OffsetAndTime;
import dev.composite.spi.flink.StreamEvent;
import dev.composite.spi.flink.StreamEvent.ReaderStatus;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MessageDecoderTest {
  private static final ReaderStatus CAUGHT_UP = new ReaderStatus(true, "", false, false);
  private static final String ROW = "{'sku': 1, 'name': 'a'}";

  private StreamHarness topic;

  @BeforeEach
  void start(@TempDir Path folder) throws Exception {
    topic = new StreamHarness(folder, "read: changes, onBadRecord: fail");
  }

  @AfterEach
  void stop() throws Exception {
    topic.close();
  }

  @Test
  void itReportsOnceInEachWindowThatHasMessages() throws Exception {
    topic.send("one", ROW);
    topic.send("one", ROW);
    assertThat(topic.reports()).hasSize(1);

    topic.checkpoint();
    topic.sendStatus(1, 0, 2, 2);
    assertThat(topic.reports()).hasSize(1);
    topic.send("one", ROW);
    assertThat(topic.reports()).hasSize(2);
  }

  @Test
  void itsFieldsAndARefusalOutlastARestart() throws Exception {
    topic.send("one", ROW);
    topic.send("two", "{'sku': ");
    topic.restart();
    topic.send("three", "{'sku': 3, 'name': 'c'}");
    topic.send(CAUGHT_UP);

    assertThat(topic.rows()).containsExactly("1=a");
    assertThat(latest().loaded()).isFalse();
    assertThat(latest().unreadable()).contains("partition 0 offset 1 cannot be read");
    assertThat(latest().schema().names()).containsExactly("sku", "name");
  }

  @Test
  void whatRetentionTookWhileTheJobWasStoppedIsListed() throws Exception {
    topic.sendStatus(1, 0, 0, 1);
    topic.send("one", ROW);
    topic.restart();
    topic.sendStatus(1, 7, 1, 9);

    assertThat(topic.findings())
        .singleElement()
        .returns(ActivityCode.RECORDS_LOST, Finding::code)
        .matches(lost -> lost.detail().contains("offsets 1 to 6"));
  }

  @Test
  void aRestartAsksWhetherTheStreamHasGoneBackUntilItAnswers() throws Exception {
    topic.sendStatus(1, 0, 0, 1);
    topic.send(0, 42, "one", ROW);
    assertThat(topic.stream.asked).isEmpty();

    topic.restart();
    topic.stream.isDown = true;
    topic.sendStatus(1, 0, 1, 1);
    topic.send(CAUGHT_UP);
    assertThat(latest().loaded()).isTrue();

    topic.stream.isDown = false;
    topic.stream.isRewound = true;
    topic.sendStatus(1, 0, 1, 1);
    topic.send("two", "{'sku': 2, 'name': 'b'}");
    assertThat(topic.stream.asked).hasSize(2).containsOnly(Map.of(0, new OffsetAndTime(0, 42)));
    assertThat(latest().unreadable()).endsWith("an earlier state. Build the table again.");
    assertThat(topic.rows()).containsExactly("1=a");
  }

  @Test
  void eventsComeThroughANetworkAsTheyWere() {
    StreamEventCodec codec = new StreamEventCodec();
    for (StreamEvent status :
        List.of(
            new ReaderStatus(true, "down", false, true),
            new StreamEvent.PartitionStatus(1, 2, 3, 4, 5, 6, true, false, Long.MAX_VALUE))) {
      assertThat(codec.unpack(codec.pack(status))).isEqualTo(status);
    }

    var sent = topic.message(1, 2, 3, "{'id': 1}", null);
    var came = (StreamEvent.KeyedMessage) codec.unpack(codec.pack(sent));
    assertThat(List.of(came.partition(), came.offset(), came.timestamp(), came.key()))
        .isEqualTo(List.of(1, 2L, 3L, sent.key()));
    assertThat(came.keyFields().orElseThrow().value("id")).isEqualTo(Value.of(1));
    assertThat(came.value().problem()).isEqualTo(RawRecord.NULL);
    assertThat(came.value().place().get()).isEqualTo(sent.value().place().get());
  }

  private SourceEvent.Report latest() {
    return topic.reports().get(topic.reports().size() - 1);
  }
}
