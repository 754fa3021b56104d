package dev.composite.config.workspace;

import static dev.composite.config.workspace.QueueConnector.WITH_FILES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.definition.Definition;
import dev.composite.config.definition.Problem;
import dev.composite.config.definition.ProblemCode;
import dev.composite.config.definition.Settings;
import dev.composite.config.definition.SourceDefinition;
import dev.composite.config.plan.Plan;
import dev.composite.connectors.file.FileConnector;
import dev.composite.spi.Connectors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WorkspaceTest {
  @TempDir private Path folder;

  @BeforeEach
  void define() throws IOException {
    write("connections", "app: {jdbc: x}");
    write("a-report", "id: report\nsources: [{alias: s, composite: sales}]\ncolumns: all");
    write("other", "id: other\nsources: [{alias: s, file: s.csv}]\ncolumns: all");
    write(
        "sales",
        """
        id: sales
        timezone: Asia/Tokyo
        sources: [{alias: s, connection: app, queue: q, key: id, every: 1h, where: s.id > 1}]
        columns: [{name: id, from: s.id}]
        bound: [{connection: app, table: sales}]
        """);
  }

  @Test
  void oneFileBringsWhatItReadsAndComesAfterIt() throws IOException {
    Workspace workspace = Workspace.load(folder.resolve("a-report.yaml"), WITH_FILES);

    assertThat(workspace.withDependencies())
        .map(DefinitionFile::fileName)
        .containsExactly("sales.yaml", "a-report.yaml");
    assertThat(workspace.readersOf("sales")).containsExactly("report");
  }

  @Test
  void aKindExistsOnlyWhereItsConnectorIsHandedIn() throws IOException {
    Workspace filesOnly = Workspace.load(folder, new Connectors(List.of(FileConnector.class)));

    assertThat(filesOnly.planOf("sales")).isEmpty();
    assertThat(filesOnly.planOf("other").orElseThrow().fingerprint())
        .isEqualTo(load().planOf("other").orElseThrow().fingerprint());
    assertThat(load().planOf("sales").orElseThrow().targetLabels()).containsExactly("app.sales");
  }

  @Test
  void aDraftIsCheckedAgainstTheOtherFilesAndChangesNone() throws IOException {
    DefinitionFile draft =
        load()
            .withDraft(
                folder.resolve("other.yaml"),
                "id: other\n"
                    + "sources: [{alias: s, file: s.csv, key: id}]\n"
                    + "columns: all\n"
                    + "bound: [{connection: app, table: sales}]");

    assertThat(draft.problems().inLineOrder())
        .map(Problem::code)
        .containsExactly(ProblemCode.DUPLICATE_TARGET);
    assertThat(load().planOf("other")).isPresent();
  }

  @Test
  void aStreamsConnectionIsToldThatReuseDoesNothing() throws IOException {
    write("connections", "app: {jdbc: x, reuse: true}");

    assertThat(sales().problems().inLineOrder())
        .map(Problem::code)
        .containsExactly(ProblemCode.NO_EFFECT);
  }

  @Test
  void aSourceAloneKeepsItsZoneAndHasEveryFieldAndNoTarget() throws IOException {
    Plan alone = load().sourceAlone(sales(), "s").orElseThrow().plan();

    assertThat(alone.zone()).hasToString("Asia/Tokyo");
    assertThat(alone.output().allFields()).isTrue();
    assertThat(alone.targets()).isEmpty();
    assertThat(load().sourceAlone(sales(), "t")).isEmpty();
  }

  @Test
  void aVariantOnAFileKeepsTheShapingAndIsDeliveredNowhere() throws IOException {
    Definition sales = sales().definition();
    SourceDefinition onFile =
        sales.sources().get(0).readingFile(Settings.ofFile("s.csv", WITH_FILES));

    Plan variant = load().variant(sales(), sales.reading(List.of(onFile))).plan();

    assertThat(onFile.where()).isEqualTo("s.id > 1");
    assertThat(onFile.every()).isNull();
    assertThat(variant.connections()).isEmpty();
    assertThat(variant.output().publishedColumns()).containsExactly("id");
  }

  private DefinitionFile sales() throws IOException {
    return Workspace.load(folder.resolve("sales.yaml"), WITH_FILES).selected().get(0);
  }

  private Workspace load() throws IOException {
    return Workspace.load(folder, WITH_FILES);
  }

  private void write(String name, String yaml) throws IOException {
    Files.writeString(folder.resolve(name + ".yaml"), yaml);
  }
}
