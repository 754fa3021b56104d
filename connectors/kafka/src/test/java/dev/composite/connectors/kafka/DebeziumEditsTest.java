package dev.composite.connectors.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.plan.Plan;
import dev.composite.config.plan.SourcePlan;
import dev.composite.config.table.ActivityCode;
import dev.composite.config.table.Finding;
import dev.composite.config.workspace.Workspace;
import dev.composite.connectors.formats.JsonObjects;
import dev.composite.job.record.RecordShaper;
import dev.composite.operators.flow.SourceContent;
import dev.composite.spi.Connectors;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DebeziumEditsTest {
  @TempDir private Path folder;

  @Test
  void stateWithoutMessageKeysKeepsItsRoutesAndReportsADeleteThatItCannotFind() throws Exception {
    Files.writeString(folder.resolve("connections.yaml"), "bus: {kafka: '127.0.0.1:9092'}\n");
    Files.writeString(
        folder.resolve("t.yaml"),
        """
        id: t
        sources: [{alias: s, connection: bus, topic: stock, format: debezium, key: [sku]}]
        columns: all
        """);
    Plan plan = Workspace.load(folder, Connectors.installed()).selected().get(0).plan();
    SourcePlan source = plan.sources().get(0);
    MessageEdits edits =
        new DebeziumEdits(plan, source, new RecordShaper(plan, source), false, () -> 1);

    assertThat(only(edits, "{'op': 'c', 'after': {'id': 1, 'sku': 5}}").route()).isEqualTo("[5]");
    assertThat(only(edits, "{'op': 'd', 'before': {'id': 1, 'sku': 5}}"))
        .returns(Edit.Kind.REMOVAL, Edit::kind)
        .returns("[5]", Edit::route);
    Edit inDoubt = only(edits, "{'op': 'd', 'before': {'id': 1, 'sku': 0}}");
    assertThat(SourceContent.unpack(inDoubt.content()).findings())
        .map(Finding::code)
        .containsExactly(ActivityCode.RECORDS_LOST);
  }

  private static Edit only(MessageEdits edits, String event) {
    String value = event.replace('\'', '"');
    List<Edit> made =
        edits.of(
            new TopicEvent.Message(0, 0, 0, "{\"id\": 1}", null),
            new JsonObjects().parse(value, () -> "offset 0"));
    assertThat(made).hasSize(1);
    return made.get(0);
  }
}
