package dev.composite.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.definition.Problem;
import dev.composite.config.definition.ProblemCode;
import dev.composite.config.table.ActivityCode;
import dev.composite.config.workspace.DefinitionFile;
import dev.composite.config.workspace.Workspace;
import dev.composite.host.sample.FieldCheck;
import dev.composite.spi.Connectors;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class RecordSourceIT extends SourceContract implements InMemory {
  private final String name = UUID.randomUUID().toString();
  private final MemorySystem system = MemorySystem.named(name);

  @Override
  protected String source() {
    return "connection: m, list: people";
  }

  @Override
  protected void fill(Map<String, String> rows) {
    system.rows = rows;
  }

  @Test
  void anUnexpectedExceptionIsListedWithoutTheSecret() throws Exception {
    system.hasABug = true;
    define(connectionsWith("hunter2").orElseThrow());
    DefinitionFile file = table.definition();

    new FieldCheck(Workspace.load(folder, Connectors.installed())).check(file);

    assertThat(table.build()).containsExactly(ActivityCode.SOURCE_UNREADABLE);
    assertThat(List.of(table.activity().toString(), file.problems().inLineOrder().toString()))
        .allSatisfy(
            shown ->
                assertThat(shown)
                    .contains("IllegalStateException", "bug with")
                    .doesNotContain("hunter2"));
  }

  @Test
  void aBadItemInAListOfNumbersIsAProblem() throws Exception {
    table.define(connections(), source() + ", ids: [1, x]", "");

    assertThat(
            Workspace.load(folder, Connectors.installed()).files().get(0).problems().inLineOrder())
        .extracting(Problem::code)
        .containsExactly(ProblemCode.INVALID_VALUE);
  }

  @Override
  protected boolean breakMidway() {
    system.breaksReads = true;
    return true;
  }

  @Override
  public String name() {
    return name;
  }
}
