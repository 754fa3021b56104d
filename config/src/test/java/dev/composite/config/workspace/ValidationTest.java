package dev.composite.config.workspace;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.definition.Problem;
import dev.composite.config.definition.ProblemCode;
import dev.composite.config.plan.Fingerprint;
import dev.composite.config.plan.Plan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ValidationTest {
  private static final String PAIR =
      "id: t\nsources: [{alias: a, file: a.csv}, {alias: b, file: b.csv}]\n";
  private static final String ONE = "id: t\nsources: [{alias: a, file: a.csv}]\n";

  @TempDir private Path folder;

  @Test
  void reportsEveryProblemWithItsLineAndItsMend() throws IOException {
    List<Problem> problems =
        problems(
            """
            id: My Table
            windw: 2s
            timezone: Europe/Olso
            sources:
              - {alias: orders, file: o.csv, types: {day: dat}}
              - {alias: orders, file: p.csv, read: change}
            join: {type: left, match: [{fields: [orders.k, ordres.k]}]}
            key: [totl]
            columns:
              - {name: total, rollup: sum, from: orders.amount}
              - {name: total, formula: "later * 2"}
              - {name: later, formula: "ROUND(total"}
            """);
    assertThat(problems.stream().map(problem -> problem.line() + " " + problem.code()))
        .containsExactlyInAnyOrder(
            "1 INVALID_ID",
            "2 UNKNOWN_PROPERTY",
            "3 INVALID_VALUE",
            "5 INVALID_VALUE",
            "6 INVALID_VALUE",
            "6 DUPLICATE_ALIAS",
            "6 SOURCE_NOT_JOINED",
            "7 UNKNOWN_ALIAS",
            "8 KEY_NOT_OUTPUT",
            "11 DUPLICATE_COLUMN",
            "11 INVALID_FORMULA",
            "12 INVALID_FORMULA");
    assertThat(problems.stream().map(Problem::message).collect(joining()))
        .contains(
            "`my-table`",
            "`window`?",
            "`Europe/Oslo`?",
            "`date`?",
            "`changes`?",
            "`orders`?",
            "`total`?",
            "Move this column below it");
  }

  static Stream<Object[]> mistakes() {
    return Stream.of(
        mistake("", "MISSING_ID NO_SOURCES NO_COLUMNS"),
        mistake("- a list", "INVALID_VALUE"),
        mistake("id: t\n\tname: tab", "INVALID_YAML"),
        mistake(ONE + "columns: all\ncolumns: all", "DUPLICATE_PROPERTY"),
        mistake(ONE + "columns: everything", "INVALID_VALUE"),
        mistake(ONE + "columns: all\nwindow: 2", "INVALID_VALUE"),
        mistake(ONE + "columns: [a.x]", "INVALID_VALUE"),
        mistake(ONE + "columns: [{name: x, from: x}]", "UNKNOWN_ALIAS"),
        mistake(ONE + "columns: [{name: x}]", "MISSING_PROPERTY"),
        mistake(ONE + "columns:\n- name: x\n  formula: [a.Unit Price]", "INVALID_VALUE"),
        mistake(
            ONE + "key: [n]\ncolumns: [{name: n, rollup: count, from: a}]", "INVALID_KEY_COLUMN"),
        mistake(ONE + "columns: all\nunion: {}", "CONFLICTING_PROPERTIES"),
        mistake(
            ONE + "columns: all\nbound: [{connection: app, table: t}]",
            "UNKNOWN_CONNECTION UNSTABLE_ROW_KEY"),
        mistake(
            "id: t\nsources: [{alias: a, file: a.csv, read: changes}]\ncolumns: all",
            "MISSING_PROPERTY"),
        mistake(
            "id: t\nsources: [{alias: a, file: a.csv, where: b.x > 1}]\ncolumns: all",
            "UNKNOWN_ALIAS"),
        mistake("id: t\nsources: [{alias: a, composite: t}]\ncolumns: all", "DEPENDENCY_CYCLE"),
        mistake(
            "id: t\nsources: [a.csv, b.csv]\ncolumns: all\nunion:", "INVALID_VALUE INVALID_VALUE"),
        mistake(PAIR + "columns: all", "SOURCE_NOT_JOINED"),
        mistake(PAIR + "columns: all\nunion: {dedup: primary-key}", "MISSING_PROPERTY"),
        mistake(PAIR + "columns: all\njoin: {match: [{fields: [a.x, a.y, b.x]}]}", "INVALID_MATCH"),
        mistake(
            PAIR + "columns: all\nkey: [x]\njoin: {match: [{fields: [a.x, b.x]}]}",
            "KEY_NOT_OUTPUT"),
        mistake(
            PAIR
                + "columns: [{name: n, rollup: sum, from: b.v}]\n"
                + "join: {match: [{fields: [a.x, b.x]}]}",
            "KEY_NOT_OUTPUT"),
        mistake(ONE + "columns: all\n# " + "x".repeat(1 << 20), "LIMIT_EXCEEDED"),
        mistake("a: &a [*a]", "LIMIT_EXCEEDED"),
        mistake("a: " + "[".repeat(5_000), "LIMIT_EXCEEDED"),
        mistake(
            "a0: &a0 [x, x]\n"
                + IntStream.range(1, 40)
                    .mapToObj(
                        level -> "a%1$d: &a%1$d [*a%2$d, *a%2$d]\n".formatted(level, level - 1))
                    .collect(joining()),
            "LIMIT_EXCEEDED"));
  }

  @ParameterizedTest(name = "{index}: {1}")
  @MethodSource("mistakes")
  void reportsOnlyTheMistake(String yaml, String codes) throws IOException {
    assertThat(problems(yaml).stream().map(problem -> problem.code().name()))
        .containsExactlyInAnyOrder(codes.split(" "));
  }

  @Test
  void scalarsStayAsWrittenAndMappingsMerge() throws IOException {
    Plan plan =
        plan(
            "\uFEFFid: t\r\n"
                + "sources:\r\n"
                + "  - &first {alias: no, file: a.csv, key: 001, empty: [NULL, ~]}\r\n"
                + "  - {<<: *first, alias: on}\r\n"
                + "union:\r\n"
                + "columns: all\r\n");
    assertThat(plan.aliases()).containsExactly("no", "on");
    assertThat(plan.sources().get(1).shaping().key()).containsExactly("001");
    assertThat(plan.sources().get(1).shaping().emptyTexts()).containsExactlyInAnyOrder("NULL", "~");
  }

  @Test
  void onlyWhatChangesTheTableChangesTheFingerprint() throws IOException {
    Fingerprint fingerprint = plan(ONE + "columns: all").fingerprint();
    assertThat(
            plan("columns: all\nname: New\nwindow: 1m\ngate: {fanoutRowCap: 5}\n"
                    + ONE.replace("}", ", every: 1h}"))
                .fingerprint())
        .isEqualTo(fingerprint);
    assertThat(plan(ONE + "columns: all\ntimezone: Asia/Tokyo").fingerprint())
        .isNotEqualTo(fingerprint);
    assertThat(plan(ONE.replace("}", ", empty: [NA]}") + "columns: all").fingerprint())
        .isNotEqualTo(fingerprint);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"{fields: [a.k, b.k, c.k]}", "{fields: [a.k, b.k]}, {fields: [a.k, c.k]}"})
  void sourcesThatShareTheTablesKeyAreSummarisedInOneStage(String match) throws IOException {
    Plan plan =
        plan(
            PAIR.replace("]", ", {alias: c, file: c.csv}]")
                + "join: {match: ["
                + match
                + "]}\n"
                + "columns: [{name: k, from: a.k}, {name: x, rollup: sum, from: b.v}, {name: y,"
                + " rollup: max, from: c.v}]");
    assertThat(plan.stages()).hasSize(1);
    assertThat(plan.lastStageProjects()).isTrue();
    assertThat(plan.sources().subList(1, 3))
        .allMatch(source -> source.onlySummarised() && source.carried().isEmpty());
  }

  @Test
  void aBrokenConnectionsFileNeverShowsItsSecrets() throws IOException {
    for (String line :
        List.of(
            "password: hunter2: x",
            "password: *hunter2",
            "password: !hunter2!x y",
            "hunter2",
            "password:hunter2, user: u",
            "password: \"\\hunter2\"")) {
      for (String connections :
          List.of("erp:\n  jdbc: x\n  " + line, "erp: {jdbc: x, " + line + "}")) {
        Files.writeString(folder.resolve("connections.yaml"), connections);
        assertThat(Workspace.load(folder, QueueConnector.WITH_FILES).connectionProblems())
            .as(connections)
            .isNotEmpty()
            .noneMatch(problem -> problem.message().contains("unter2"));
      }
    }
  }

  @Test
  void filesAreCheckedAgainstEachOther() throws IOException {
    Files.writeString(
        folder.resolve("other.yaml"),
        "id: other\nsources: [{alias: s, composite: t}]\ncolumns: all");
    Files.writeString(folder.resolve("twin.yaml"), ONE + "columns: all");
    assertThat(
            problems("id: t\nsources: [{alias: o, composite: other}]\ncolumns: all").stream()
                .map(Problem::code))
        .contains(ProblemCode.DUPLICATE_ID, ProblemCode.DEPENDENCY_CYCLE);
  }

  @Test
  void saysThatAKeyedTableOfAllColumnsHasNoSources() throws IOException {
    assertThat(problems("id: t\nkey: [id]\ncolumns: all"))
        .extracting(Problem::code)
        .containsExactly(ProblemCode.NO_SOURCES);
  }

  private static Object[] mistake(String yaml, String codes) {
    return new Object[] {yaml, codes};
  }

  private Plan plan(String yaml) throws IOException {
    DefinitionFile file = load(yaml);
    assertThat(file.plan()).as("%s", file.problems().inLineOrder()).isNotNull();
    return file.plan();
  }

  private List<Problem> problems(String yaml) throws IOException {
    DefinitionFile file = load(yaml);
    assertThat(file.plan()).isNull();
    return file.problems().inLineOrder();
  }

  private DefinitionFile load(String yaml) throws IOException {
    return Workspace.load(
            Files.writeString(folder.resolve("t.yaml"), yaml), QueueConnector.WITH_FILES)
        .selected()
        .get(0);
  }
}
