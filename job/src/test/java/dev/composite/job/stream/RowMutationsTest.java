package dev.composite.job.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.table.ActivityCode;
import dev.composite.config.table.Finding;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Messages whose values are rows. */
class RowMutationsTest {
  private StreamHarness topic;

  @BeforeEach
  void start(@TempDir Path folder) throws Exception {
    topic = new StreamHarness(folder, "read: changes");
  }

  @AfterEach
  void stop() throws Exception {
    topic.close();
  }

  @Test
  void aTombstoneFindsItsRowByTheMessageKeyEvenAfterARestart() throws Exception {
    topic.send("one", "{'sku': 1, 'name': 'a'}");
    topic.send("two", "{'sku': 2, 'name': 'b'}");
    topic.restart();
    topic.send("one", null);

    assertThat(topic.rows()).containsExactly("2=b");
  }

  @Test
  void aRowWithoutAMessageKeyIsDeletedByItsFlag() throws Exception {
    topic.send("", "{'sku': 1, 'name': 'a'}");
    topic.send("", "{'sku': 2, 'name': 'b'}");
    topic.send("", "{'sku': 1, '__deleted': 'true'}");

    assertThat(topic.rows()).containsExactly("2=b");
  }

  @Test
  void aBadRecordLeavesItsRowAndIsListedUntilItsKeyIsMended() throws Exception {
    topic.send("one", "{'sku': 1, 'name': 'a'}");
    topic.send("one", "{'sku': ");
    assertThat(topic.rows()).containsExactly("1=a");
    assertThat(topic.findings()).map(Finding::code).containsExactly(ActivityCode.BAD_RECORD);

    topic.send("one", "{'sku': 1, 'name': 'b'}");
    assertThat(topic.rows()).containsExactly("1=b");
    assertThat(topic.findings()).isEmpty();
  }

  @Test
  void timeOrdersAKeyAcrossPartitionsAndOffsetsWithinOne() throws Exception {
    topic.send(1, 20, "one", "{'sku': 1, 'name': 'moved'}");
    topic.send(0, 10, "one", "{'sku': 1, 'name': 'stale'}");
    assertThat(topic.rows()).containsExactly("1=moved");

    topic.send(1, 5, "one", "{'sku': 1, 'name': 'next'}");
    assertThat(topic.rows()).containsExactly("1=next");
  }

  @Test
  void anOlderMessageDoesNotUndoARemoval() throws Exception {
    topic.send(1, 20, "one", null);
    topic.restart();
    topic.send(0, 10, "one", "{'sku': 1, 'name': 'stale'}");

    assertThat(topic.rows()).isEmpty();
  }

  @Test
  void aRowThatMovesToAnotherMessageKeyOutlivesTheOldOnesTombstone() throws Exception {
    topic.send(0, 10, "old", "{'sku': 1, 'name': 'a'}");
    topic.send(1, 20, "new", "{'sku': 1, 'name': 'b'}");
    topic.send(0, 20, "old", null);

    assertThat(topic.rows()).containsExactly("1=b");
  }
}
