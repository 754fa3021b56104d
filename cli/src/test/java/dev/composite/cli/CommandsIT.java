package dev.composite.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommandsIT {
  private static final String ALL_OF_ONE_FILE =
      "id: t\nsources: [{alias: s, file: s.csv, key: [id]}]\ncolumns: all\n";

  @TempDir private Path folder;

  private Shell shell;

  @BeforeEach
  void open() {
    shell = Shell.serial(folder);
  }

  @Test
  void theExamplePrintsWhatTheReadmeShows() throws IOException {
    shell.copyExample("projects");
    Shell.Result build = new Shell(folder).call("build");
    assertThat(build.err()).isEmpty();
    String shown =
        Files.readString(Path.of("../README.md")).split("```text\n", -1)[1].split("```", -1)[0];
    assertThat(build.out().lines())
        .containsSubsequence(shown.lines().filter(line -> !line.strip().equals("…")).toList());
    assertThat(shell.call("rows", "--format", "jsonl", "--search", "CYCLE").out())
        .isEqualTo(
            "{\"code\":\"P-104\",\"project\":\"Cycle path"
                + " lighting\",\"invoices\":null,\"revenue\":null,\"labour\":720,\"margin\":null,\"budget_used\":4.8}\n");
    assertThat(shell.call("recompute", "--json").json().get("changes"))
        .hasToString("{\"inserted\":0,\"updated\":0,\"removed\":0}");
  }

  @Test
  void textStaysTextInCsvJsonAndOnAScreen() throws IOException {
    shell.write("t.yaml", ALL_OF_ONE_FILE);
    shell.write(
        "s.csv",
        "id,=head\n"
            + "1,=1+1\n"
            + "2,-5.0\n"
            + "3,@x\n"
            + "4,\"\tq\"\n"
            + "5,\"a\u001B[2J\u009B\n"
            + "b\"\n"
            + "6,'); DROP TABLE table_rows; --\n");
    assertThat(shell.call("build").out()).contains("a[2J b").doesNotContain("\u001B", "\u009B");
    assertThat(shell.csv())
        .isEqualTo(
            "id,'=head\n"
                + "1,'=1+1\n"
                + "2,-5.0\n"
                + "3,'@x\n"
                + "4,'\tq\n"
                + "5,\"a\u001B[2J\u009B\n"
                + "b\"\n"
                + "6,'); DROP TABLE table_rows; --\n");
    assertThat(shell.call("rows", "--format", "csv", "--raw", "--limit", "1").out())
        .isEqualTo("id,=head\n1,=1+1\n");
    assertThat(shell.call("rows", "--json", "--bookkeeping").json().at("/rows/4"))
        .hasToString(
            "{\"id\":\"5\",\"=head\":\"a\\u001B[2J\u009B\\n"
                + "b\",\"_key\":\"[\\\"5\\\"]\",\"_version\":"
                + shell.activity().at("/history/0/version")
                + ",\"_sources\":\"s\"}");
    assertThat(Shell.callWith(true, List.of("rows", folder.toString(), "--format", "csv")).out())
        .contains("a[2J\nb");
  }

  @Test
  void aLongListIsPagedAndStaysReadableWhileItsDefinitionIsBroken() throws IOException {
    shell.write("t.yaml", ALL_OF_ONE_FILE);
    shell.write(
        "s.csv",
        IntStream.range(100, 350)
            .mapToObj(id -> id + "\n" + id + "\n")
            .collect(joining("", "id\n", "")));
    assertThat(shell.call("build").out()).contains("… and 240 more rows", "DUPLICATE_KEYS s (250)");
    shell.write("t.yaml", "{{{");

    JsonNode lastPage =
        shell
            .call("activity", "--list", "DUPLICATE_KEYS", "--page", "3", "--json")
            .json()
            .at("/entries/0");
    assertThat(lastPage.get("items").findValuesAsText("subject"))
        .hasSize(50)
        .startsWith("300")
        .endsWith("349");
    assertThat(shell.call("rows").err()).contains("t.yaml has problems");

    assertThat(shell.call("delete").out()).contains("Deleted all that was stored for t.");
    shell.write("t.yaml", ALL_OF_ONE_FILE);
    assertThat(shell.activity().get("status").asText()).isEqualTo("NOT_BUILT");
  }

  @Test
  void mistakesGetAMessageAndAnExitStatus() throws IOException {
    assertRefused(shell.call(2, "build"), 2, "has no definition");
    assertRefused(Shell.callWith(false, List.of("buidl", ".")), 2, "Did you mean build?");
    assertRefused(
        Shell.callWith(false, List.of("rows", "no such file")), 2, "There is no file or folder");
    assertRefused(Shell.callWith(false, List.of()), 2, "Usage:");

    shell.write("t.yaml", ALL_OF_ONE_FILE + "kye: [id]\n");
    assertRefused(shell.call(2, "build"), 2, "t.yaml:4: error UNKNOWN_PROPERTY");
    assertThat(shell.call(2, "validate", "--json").json().at("/problems/0/line").asInt())
        .isEqualTo(4);

    shell.write("t.yaml", ALL_OF_ONE_FILE);
    assertRefused(
        shell.call(2, "rows", "--store", "jdbc:oracle://db/x?password=hunter2"), 2, "PostgreSQL");
    assertRefused(shell.call(2, "rows", "--tenant", "../up"), 2, "tenant");
    Shell.Result unreadable = shell.call(1, "build");
    assertThat(unreadable.out()).contains("t: failed", "SOURCE_UNREADABLE s");

    shell.write("reader.yaml", "id: reader\nsources: [{alias: s, composite: t}]\ncolumns: all\n");
    assertRefused(
        Shell.callWith(false, List.of("delete", folder.resolve("t.yaml").toString())),
        1,
        "t is read by reader");
  }

  @Test
  void aBuildWithABadTenantOrStoreCreatesNothing() throws IOException {
    shell.write("t.yaml", "id: t\nsources: [{alias: s, file: s.csv}]\ncolumns: all\n");

    assertRefused(shell.call(2, "build", "--tenant", "../up"), 2, "tenant");
    assertRefused(shell.call(2, "build", "--store", "jdbc:oracle://db/x"), 2, "PostgreSQL");

    assertThat(folder.resolve(".composite")).doesNotExist();
  }

  @Test
  void aFieldThatNoRowHasIsOnlyAWarningAndReadingCreatesNothing() throws IOException {
    shell.write(
        "t.yaml",
        "id: t\n"
            + "sources: [{alias: s, file: s.csv}]\n"
            + "columns: [{name: a, from: s.AMOUNT}, {name: b, from: s.amuont}]\n");
    shell.write("s.csv", "amount\n1\n");
    Shell.Result result = shell.call("validate", "--json");
    assertThat(result.json().get("problems")).isEmpty();
    assertThat(result.json().get("warnings").findValuesAsText("message"))
        .singleElement()
        .asString()
        .contains("`amuont`", "Did you mean `amount`?");
    assertThat(shell.csv()).isEmpty();
    assertThat(shell.activity().get("status").asText()).isEqualTo("NOT_BUILT");
    assertThat(folder.resolve(".composite")).doesNotExist();
  }

  private static void assertRefused(Shell.Result result, int status, String message) {
    assertThat(result.err()).contains(message).doesNotContain("hunter2");
    assertThat(result.status()).isEqualTo(status);
  }
}
