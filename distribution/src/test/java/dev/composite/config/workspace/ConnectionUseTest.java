package dev.composite.config.workspace;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.connection.NamedConnection;
import dev.composite.config.definition.ConnectionDefinition;
import dev.composite.config.definition.DefinitionReader;
import dev.composite.config.definition.Problem;
import dev.composite.config.definition.ProblemCode;
import dev.composite.config.definition.Problems;
import dev.composite.spi.Connectors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a definition says about connections, targets and other composites. */
class ConnectionUseTest {
  private static final String CONNECTIONS =
      """
      app: {jdbc: 'jdbc:sqlite:app.db'}
      erp: {jdbc: '${ERP}', role: source}
      bus: {kafka: 'localhost:9092'}
      """;

  @TempDir private Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          table: t                                         |                                          | MISSING_PROPERTY
          connection: bus, table: t                        |                                          | WRONG_CONNECTION
          connection: erp, table: t, read: changes         |                                          | MISSING_PROPERTY
          connection: erp, table: t, query: q              |                                          | CONFLICTING_PROPERTIES
          connection: bus, topic: a b                      |                                          | INVALID_VALUE
          connection: bus, topic: t, format: csv           |                                          | INVALID_VALUE
          connection: bus, topic: t                        | {connection: bus, topic: t}              | DEPENDENCY_CYCLE
          file: f                                          | {connection: erp, table: t}              | WRONG_CONNECTION
          file: f                                          | {connection: app}                        | MISSING_PROPERTY
          file: f                                          | {connection: app, table: t, map: {a: b}} | UNKNOWN_COLUMN
          file: f                                          | {connection: app, table: t, matchOn: b}  | UNKNOWN_COLUMN
          file: f                                          | {connection: app, table: t, events: t}   | INVALID_VALUE
          file: f                                          | {connection: bus, topic: t, events: e}   | UNKNOWN_PROPERTY
          file: f | {connection: app, table: t}, {connection: app, table: t}                          | DUPLICATE_TARGET
          file: f | {connection: app, table: t, defaults: {id: 1}}                                    | CONFLICTING_PROPERTIES
          """)
  void reportsOnlyTheMistake(String source, String bound, ProblemCode code) throws IOException {
    Files.writeString(folder.resolve("connections.yaml"), CONNECTIONS);
    Files.writeString(
        folder.resolve("t.yaml"),
        "id: t\nsources: [{alias: s, key: id, %s}]\ncolumns: [{name: id, from: s.id}]\nbound: [%s]"
            .formatted(source, requireNonNullElse(bound, "")));

    assertThat(
            Workspace.load(folder, Connectors.installed())
                .selected()
                .get(0)
                .problems()
                .inLineOrder())
        .extracting(Problem::code)
        .containsExactly(code);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "kafka: 'localhost:9092', timeout: 30s | UNKNOWN_PROPERTY",
        "kafka: 'localhost:9092', user: ann | UNKNOWN_PROPERTY",
        "jdbc: 'jdbc:sqlite:app.db', timeout: 30 | INVALID_VALUE",
        "jdbc: 'jdbc:sqlite:app.db', timeout: 30d | INVALID_VALUE"
      })
  void aTimeoutIsATimeAndForADatabase(String properties, ProblemCode code) throws IOException {
    Path file = Files.writeString(folder.resolve("connections.yaml"), "app: {" + properties + "}");
    Problems problems = new Problems(file);

    new DefinitionReader(Connectors.installed()).readConnections(file, problems);

    assertThat(problems.inLineOrder()).extracting(Problem::code).containsExactly(code);
  }

  @ParameterizedTest
  @CsvSource({
    "headerRow: 2, `file` or `spreadsheet`",
    "sheet: Orders, `file` or `spreadsheet` or `version`"
  })
  void aPropertyOfAnotherKindSaysWhoseItIs(String property, String owners) throws IOException {
    Files.writeString(folder.resolve("connections.yaml"), CONNECTIONS);
    Files.writeString(
        folder.resolve("t.yaml"),
        "id: t\ncolumns: all\nsources: [{alias: s, connection: erp, table: t, " + property + "}]");

    assertThat(
            Workspace.load(folder, Connectors.installed())
                .selected()
                .get(0)
                .problems()
                .inLineOrder())
        .singleElement()
        .satisfies(
            problem -> {
              assertThat(problem.code()).isEqualTo(ProblemCode.UNKNOWN_PROPERTY);
              assertThat(problem.message())
                  .contains("is for a source with " + owners + ", and this one has `table`");
            });
  }

  @Test
  void aParameterThatOnlyLooksSecretTellsTwoPlacesApart() throws IOException {
    Files.writeString(
        folder.resolve("connections.yaml"),
        "a: {url: 'https://example.com/?key=one'}\nb: {url: 'https://example.com/?key=two'}");
    List<NamedConnection> both =
        Workspace.load(folder, Connectors.installed()).connections().values().stream()
            .map(connection -> new NamedConnection("web", connection, "."))
            .toList();

    assertThat(both).map(NamedConnection::identity).doesNotHaveDuplicates();
    assertThat(both).map(connection -> connection.resolve().identity()).doesNotHaveDuplicates();
  }

  @Test
  void aRoleFollowsFromWhatTheConnectorHas() throws IOException {
    Files.writeString(
        folder.resolve("connections.yaml"), CONNECTIONS + "web: {url: 'https://example.com'}");
    Map<String, ConnectionDefinition> targets =
        new HashMap<>(Workspace.load(folder, Connectors.installed()).connections());

    targets
        .values()
        .removeIf(connection -> !connection.mayBe(ConnectionDefinition.Direction.TARGET));

    assertThat(targets).containsOnlyKeys("app", "bus");
  }

  @Test
  void aCompositeComesAfterThoseThatItReads() throws IOException {
    Files.writeString(
        folder.resolve("a.yaml"),
        "id: a\n"
            + "sources: [{alias: b, composite: b}, {alias: c, composite: c}]\n"
            + "union: {}\n"
            + "columns: all");
    Files.writeString(
        folder.resolve("b.yaml"), "id: b\nsources: [{alias: c, composite: c}]\ncolumns: all");
    Files.writeString(
        folder.resolve("c.yaml"), "id: c\nsources: [{alias: s, file: s.csv}]\ncolumns: all");

    assertThat(Workspace.load(folder, Connectors.installed()).withDependencies())
        .extracting(DefinitionFile::fileName)
        .containsExactly("c.yaml", "b.yaml", "a.yaml");
    assertThat(Workspace.load(folder.resolve("b.yaml"), Connectors.installed()).withDependencies())
        .extracting(DefinitionFile::fileName)
        .containsExactly("c.yaml", "b.yaml");
  }
}
