package dev.composite.host.supervise;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.workspace.Workspace;
import dev.composite.host.Transcript;
import dev.composite.spi.Connectors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AcceptedDefinitionsTest {
  private static final String TABLE = "id: %s\nsources: [{alias: s, file: s.csv}]\ncolumns: all\n";

  @TempDir private Path folder;

  @BeforeEach
  void writeTable() throws IOException {
    write("s.csv", "id\n1\n");
    write("t.yaml", TABLE.formatted("t"));
  }

  @Test
  void aSlipInEitherFileDoesNotStopWhatTheLastGoodDefinitionReads() throws IOException {
    String reader = "id: r\nsources: [{alias: s, composite: t}]\ncolumns: all\n";

    AcceptedDefinitions definitions = new AcceptedDefinitions(new Transcript());
    for (List<String> edit :
        List.of(
            List.of("r.yaml", reader),
            List.of("r.yaml", "{{{"),
            List.of("t.yaml", "{{{"),
            List.of("r.yaml", reader))) {
      write(edit.get(0), edit.get(1));
      definitions.review(Workspace.load(folder.resolve("r.yaml"), Connectors.installed()));
      assertThat(definitions.toFollow().keySet()).as("after %s", edit).containsExactly("t", "r");
    }

    write("r.yaml", TABLE.formatted("r"));
    definitions.review(Workspace.load(folder.resolve("r.yaml"), Connectors.installed()));
    assertThat(definitions.toFollow()).containsOnlyKeys("r");
  }

  private void write(String name, String content) throws IOException {
    Files.writeString(folder.resolve(name), content);
  }
}
