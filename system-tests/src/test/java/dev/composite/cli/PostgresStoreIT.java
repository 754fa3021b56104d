package dev.composite.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.composite.config.value.Json;
import dev.composite.servers.PostgresServer;
import dev.composite.servers.Relay;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PostgresStoreIT {
  @TempDir private Path folder;

  @Test
  void aFrozenStoreDoesNotHoldUpAStop() throws Exception {
    try (Relay relay = new Relay(PostgresServer.shared().newDatabase());
        Shell shell = new Shell(folder)) {
      shell.write("t.yaml", "{id: t, sources: [{alias: s, file: s.csv}], columns: all}");
      shell.write("s.csv", "id\n1\n");
      Process run =
          shell.start("run", "--store", relay.database().urlWithLogin() + "&loginTimeout=3600");
      shell.await(run, "it is up to date", () -> shell.output().contains("up to date"));
      relay.freeze();
      relay.awaitConnections(1); // Something is waiting, and asks whether the server is alive.
      run.destroy();

      assertThat(run.waitFor(2, TimeUnit.MINUTES)).as(shell.output()).isTrue();
      assertThat(run.exitValue()).as(shell.output()).isZero();
    }
  }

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
