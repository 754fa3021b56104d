package dev.composite.config.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.table.CellSources;
import dev.composite.config.table.TableLayout;
import dev.composite.config.table.TableRow;
import dev.composite.config.value.Schema;
import dev.composite.config.workspace.Workspace;
import dev.composite.spi.Connectors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LayoutsTest {
  private static final List<Schema> FIELDS =
      List.of(
          Schema.untyped(List.of("id", "a.x", "Both")), Schema.untyped(List.of("id", "both", "y")));

  @TempDir private Path folder;

  /** The gate goes by the plan alone, and a rebuild's comparison by the published columns. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "join: {match: [{fields: [a.id, ab.id]}]}\ncolumns: all",
        "join: {match: [{fields: [a.id, ab.id]}]}\nkey: [a.id]\ncolumns: all",
        "join: {match: [{fields: [a.id, ab.id]}]}\n"
            + "total: true\n"
            + "columns: [{name: n, rollup: sum, from: ab.y}]",
        "union: {}\ncolumns: all",
        "union: {}\nkey: [id]\ncolumns: all"
      })
  void aPlanTellsEachCellsSourcesAsItsColumnsDo(String table) throws IOException {
    String sources = "id: t\nsources: [{alias: a, file: a.csv}, {alias: ab, file: b.csv}]\n";
    Path file = Files.writeString(folder.resolve("t.yaml"), sources + table);
    Plan plan = Workspace.load(file, Connectors.installed()).selected().get(0).plan();
    TableLayout layout = Layouts.of(plan, FIELDS);

    assertThat(layout.names()).isNotEmpty();
    for (String cell : layout.names()) {
      for (TableRow row : List.of(new TableRow("{}", 3, 3), new TableRow("{}", 2, 2))) {
        assertThat(Layouts.cellSources(plan).feeding(List.of(cell), row))
            .as(cell)
            .isNotZero()
            .isEqualTo(CellSources.of(layout).feeding(List.of(cell), row));
      }
    }
  }
}
