package dev.composite.host.sample;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.workspace.DefinitionFile;
import dev.composite.config.workspace.Workspace;
import dev.composite.spi.Connectors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FieldCheckTest {
  @TempDir private Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          sources: [{alias: s, file: s.csv}]                                      | s.note | so the source is unreadable
          sources: [{alias: s, file: s.csv, optional: [note]}]                    | s.note | so it is empty
          union: {}, sources: [{alias: s, file: s.csv}, {alias: t, file: s.csv}]  | note   | so it is empty
          """)
  void theWarningOfAFieldSaysWhatItsLackDoes(String sources, String field, String effect)
      throws IOException {
    Files.writeString(folder.resolve("s.csv"), "id\n1\n");
    Files.writeString(
        folder.resolve("t.yaml"),
        "{id: t, %s, columns: [{name: note, from: %s}]}".formatted(sources, field));
    Workspace workspace = Workspace.load(folder, Connectors.installed());
    DefinitionFile file = workspace.selected().get(0);

    new FieldCheck(workspace).check(file);

    assertThat(file.problems().inLineOrder())
        .singleElement()
        .satisfies(problem -> assertThat(problem.message()).contains(effect));
  }
}
