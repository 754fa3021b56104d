package dev.composite.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.composite.config.table.Json;
import dev.composite.servers.PostgresServer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PostgresStoreTest {
  @TempDir private Path folder;

  @Test
  void aFirstLoadKeepsTextThatMeansSomethingToCopy() throws Exception {
    List<String> texts =
        List.of(
            "\\N", "\\.", "a\\", "a\tb", "a\nb", "a\r\nb", "a\0b", "\"", "€😀", "x".repeat(70_000));
    String store = PostgresServer.shared().newDatabase().urlWithLogin();
    Shell shell = new Shell(folder);
    shell.write(
        "t.yaml",
        "{id: t, sources: [{alias: notes, file: notes.jsonl}], key: [text], columns: [{name: text,"
            + " from: notes.text}]}");
    shell.write(
        "notes.jsonl",
        texts.stream().map(text -> Json.write(Map.of("text", text))).collect(joining("\n")));

    assertThat(shell.call("build", "--store", store).out()).contains("10 inserted");

    JsonNode rows = shell.call("rows", "--json", "--store", store).json();
    assertThat(rows.findValuesAsText("text")).containsExactlyInAnyOrderElementsOf(texts);
    assertThat(shell.call("build", "--fresh", "--store", store).out())
        .contains("0 inserted, 0 updated, 0 removed");
  }
}
