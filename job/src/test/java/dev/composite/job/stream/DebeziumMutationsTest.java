package dev.composite.job.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.table.ActivityCode;
import dev.composite.config.table.Finding;
import dev.composite.job.debezium.RowChange;
import dev.composite.job.record.RecordShaper;
import dev.composite.operators.flow.SourceContent;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DebeziumMutationsTest {
  private StreamHarness topic;

  @BeforeEach
  void start(@TempDir Path folder) throws Exception {
    topic = new StreamHarness(folder, "format: debezium");
  }

  @AfterEach
  void stop() throws Exception {
    topic.close();
  }

  @Test
  void aKeyThatIsNotTheMessageKeyIsFollowedThroughAChangeToItsDelete() throws Exception {
    topic.send("{'id': 1}", "{'op': 'c', 'after': {'id': 1, 'sku': 5, 'name': 'a'}}");
    topic.send("{'id': 1}", "{'op': 'u', 'after': {'id': 1, 'sku': 6, 'name': 'a'}}");
    assertThat(topic.rows()).containsExactly("6=a");

    topic.restart();
    topic.send("{'id': 1}", "{'op': 'd', 'before': {'id': 1, 'sku': 0}}");
    assertThat(topic.rows()).isEmpty();
    assertThat(topic.findings()).isEmpty();
  }

  @Test
  void twoRowsSwapTheirKeys() throws Exception {
    topic.send("{'id': 1}", "{'op': 'c', 'after': {'id': 1, 'sku': 5, 'name': 'a'}}");
    topic.send("{'id': 2}", "{'op': 'c', 'after': {'id': 2, 'sku': 6, 'name': 'b'}}");
    topic.send("{'id': 1}", "{'op': 'u', 'after': {'id': 1, 'sku': 6, 'name': 'a'}}");
    topic.restart();
    topic.send("{'id': 2}", "{'op': 'u', 'after': {'id': 2, 'sku': 5, 'name': 'b'}}");

    assertThat(topic.rows()).containsExactly("5=b", "6=a");
  }

  @Test
  void aKeyGoesBackToTheRowThatStillClaimsIt() throws Exception {
    topic.send("{'id': 1}", "{'op': 'c', 'after': {'id': 1, 'sku': 5, 'name': 'a'}}");
    topic.send("{'id': 2}", "{'op': 'c', 'after': {'id': 2, 'sku': 5, 'name': 'b'}}");
    assertThat(topic.rows()).containsExactly("5=b");

    topic.send("{'id': 2}", null);
    assertThat(topic.rows()).containsExactly("5=a");
  }

  @Test
  void anUnavailableValueIsTakenFromTheRowsLastEvent() throws Exception {
    topic.send("{'sku': 5}", "{'op': 'c', 'after': {'sku': 5, 'name': 'long'}}");
    topic.send(
        "{'sku': 5}", "{'op': 'u', 'after': {'sku': 5, 'name': '__debezium_unavailable_value'}}");

    assertThat(topic.rows()).containsExactly("5=long");
    assertThat(topic.findings()).isEmpty();
  }

  @Test
  void aKeyThatMayBeAFillerDeletesOnlyARowThatAgrees() throws Exception {
    topic.send("", "{'op': 'c', 'after': {'sku': 0, 'name': 'a'}}");
    topic.send("", "{'op': 'd', 'before': {'sku': 0, 'name': 'b'}}");
    assertThat(topic.rows()).containsExactly("0=a");
    assertThat(topic.findings()).map(Finding::detail).containsExactly(RowChange.KEY_IN_DOUBT);

    topic.send("", "{'op': 'd', 'before': {'sku': 0, 'name': 'a'}}");
    assertThat(topic.rows()).isEmpty();
  }

  @Test
  void aTruncateIsAppliedOnlyInAStreamOfOnePartition() throws Exception {
    topic.send("{'sku': 5}", "{'op': 'c', 'after': {'sku': 5, 'name': 'a'}}");
    topic.send("{'sku': 6}", "{'op': 'c', 'after': {'sku': 6, 'name': 'b'}}");
    topic.sendStatus(2, 0, 2, 9);
    topic.send("", "{'op': 't'}");
    assertThat(topic.rows()).hasSize(2);
    assertThat(topic.findings()).map(Finding::code).containsExactly(ActivityCode.BAD_RECORD);

    topic.sendStatus(1, 0, 3, 9);
    topic.send("", "{'op': 't'}");
    assertThat(topic.rows()).isEmpty();
  }

  @Test
  void stateWithoutMessageKeysKeepsItsRoutesAndReportsADeleteThatItCannotFind() {
    RecordShaper shaper = new RecordShaper(topic.plan, topic.source);
    MessageMutations old = new DebeziumMutations(topic.plan, topic.source, shaper, false, () -> 1);

    assertThat(only(old, "{'op': 'c', 'after': {'id': 1, 'sku': 5}}").route()).isEqualTo("[5]");
    assertThat(only(old, "{'op': 'd', 'before': {'id': 1, 'sku': 5}}"))
        .returns(Mutation.Effect.REMOVAL, Mutation::effect)
        .returns("[5]", Mutation::route);
    Mutation inDoubt = only(old, "{'op': 'd', 'before': {'id': 1, 'sku': 0}}");
    assertThat(SourceContent.unpack(inDoubt.content()).findings())
        .map(Finding::code)
        .containsExactly(ActivityCode.RECORDS_LOST);
  }

  private Mutation only(MessageMutations mutations, String event) {
    List<Mutation> made = mutations.of(topic.message(0, 0, 0, "{'id': 1}", event));
    assertThat(made).hasSize(1);
    return made.get(0);
  }
}
