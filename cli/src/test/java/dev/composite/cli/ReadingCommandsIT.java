package dev.composite.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.composite.config.value.Json;
import dev.composite.testkit.Patience;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands by which people and assistants read a table that has been built. */
class ReadingCommandsIT {
  private static final String DEFINITION =
      """
      id: t
      sources: [{alias: a, file: a.csv, key: [id]}]
      key: [id]
      columns:
        - {name: id, from: a.id}
        - {name: amount, from: a.amount, type: number, description: Booked in euros.}
        - {name: note, from: a.note}
      gate: {removalHaltThreshold: 0.5}
      """;

  private static final Map<String, Object> MODERN =
      Map.of(
          "io.modelcontextprotocol/protocolVersion", "2026-07-28",
          "io.modelcontextprotocol/clientCapabilities", Map.of(),
          "io.modelcontextprotocol/clientInfo", Map.of("name", "test", "version", "1"));

  @TempDir private static Path folder;
  private static Shell shell;

  @BeforeAll
  static void build() throws IOException {
    shell = Shell.serial(folder);
    shell.write("t.yaml", DEFINITION);
    shell.write("a.csv", "id,amount,note\n1,10,\n2,9," + "x".repeat(3_000) + "\n3,100,\n4,,\n");
    shell.call("build");
  }

  @Test
  void rowsAreFilteredAndSorted() {
    assertThat(
            shell
                .call("rows", "--json", "--where", "amount>=9.5", "--sort", "amount:desc")
                .json()
                .get("rows")
                .findValuesAsText("id"))
        .containsExactly("3", "1");
    assertThat(shell.call(2, "rows", "--sort", "amuont").err()).contains("amount");
    assertThat(shell.call("rows", "--json", "--where", "amount >= $10.00").json().get("rows"))
        .hasSize(2);
    assertThat(shell.call(2, "rows", "--where", "amount>=1,000").err()).contains("1000 or 1");
  }

  @Test
  void aDescriptionIsNoPartOfThePlan() throws IOException {
    shell.write("t.yaml", DEFINITION.replace("euros", "kroner"));

    assertThat(shell.activity().get("current").asBoolean()).isTrue();
  }

  @Test
  void standardInputIsReadDuringACallAndAllThatWasAskedIsAnswered() throws Exception {
    List<String> words = PackagedCommand.words();
    words.addAll(List.of("mcp", folder.toString()));
    Process process =
        new ProcessBuilder(words).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    try (BufferedReader replies = process.inputReader(UTF_8)) {
      try (PrintWriter requests = new PrintWriter(process.outputWriter(UTF_8), true)) {
        Map<String, Object> hello =
            Map.of(
                "protocolVersion", "2024-11-05",
                "capabilities", Map.of(),
                "clientInfo", Map.of("name", "test", "version", "1"));
        requests.println(request(1, "initialize", hello));
        assertThat(replies.readLine())
            .contains("composite-tables", "2024-11-05")
            .doesNotContain("logging");
        requests.println(notification("notifications/initialized", Map.of()));

        requests.println(call(2, "explain_row", Map.of("composite", "t", "key", "1")));
        requests.println(request(3, "ping", Map.of()));
        assertThat(replies.readLine()).contains("\"id\":3");
        requests.println(call(4, "list_composites", Map.of()));
        assertThat(contentOf(replies.readLine()).at("/composites/0/totalRows").asInt())
            .isEqualTo(4);
        requests.println(notification("notifications/cancelled", Map.of("requestId", 2)));

        requests.println("{broken");
        assertThat(replies.readLine()).contains("-32700");
        requests.println(request(5, "server/discover", Map.of("_meta", MODERN)));
        assertThat(replies.readLine()).contains("2026-07-28");
        requests.println(call(6, "explain_row", Map.of("composite", "t", "key", "3")));
      }
      assertThat(contentOf(replies.readLine()).at("/explanation/row/amount").asInt())
          .isEqualTo(100);
      assertThat(replies.readLine()).isNull();
      assertThat(process.waitFor(Patience.LONGEST.toSeconds(), TimeUnit.SECONDS)).isTrue();
    } finally {
      process.destroyForcibly();
    }
  }

  @Test
  void aTokenOpensItsTenantsConsoleUntilItIsRevoked() throws Exception {
    String viewer = shell.call("token create", "reader", "--role", "viewer").out().strip();
    String stranger = shell.call("token create", "reader", "--tenant", "other").out().strip();
    try (Server server = new Server("console", folder)) {
      Function<String, Integer> list =
          token ->
              server
                  .send("GET", "/api/v1/composites", "", "Authorization", "Bearer " + token)
                  .statusCode();
      assertThat(Stream.of(viewer, stranger).map(list)).containsExactly(200, 401);
      assertThat(server.send("DELETE", "/api/v1/composites/t", Map.of()).statusCode())
          .isEqualTo(403);

      shell.call("token revoke", "reader");
      assertThat(list.apply(viewer)).isEqualTo(401);
    }
  }

  private static String call(int id, String tool, Map<String, Object> arguments) {
    return request(id, "tools/call", Map.of("name", tool, "arguments", arguments));
  }

  private static String request(int id, String method, Map<String, Object> parameters) {
    return Json.write(Map.of("jsonrpc", "2.0", "id", id, "method", method, "params", parameters));
  }

  private static String notification(String method, Map<String, Object> parameters) {
    return Json.write(Map.of("jsonrpc", "2.0", "method", method, "params", parameters));
  }

  private static JsonNode contentOf(String reply) {
    JsonNode result = Json.read(reply, JsonNode.class).path("result");
    assertThat(result.path("isError").asBoolean(true)).as(reply).isFalse();
    return Json.read(result.at("/content/0/text").asText(), JsonNode.class);
  }
}
