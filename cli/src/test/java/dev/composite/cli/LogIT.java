package dev.composite.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumingThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.composite.config.value.Json;
import dev.composite.servers.Loopback;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The log of a real process tells what happened, and to which composite, and nothing private. Nor
 * does that process open any port but the console's.
 */
class LogIT {
  private static final String TABLE = "/api/v1/composites/people";
  private static final String DEFINITION =
      """
      id: people
      window: 100ms
      sources: [{alias: staff, file: staff.csv, key: [id], types: {pay: number}, every: 50ms}]
      key: [id]
      columns: all
      gate: {removalHaltThreshold: 0.3}
      bound: [{connection: app, table: people}]
      """;
  private static final String ONE_ROW = "id,name,pay\nprivate-1,private-ann,5\n";

  @TempDir private Path folder;
  private MatchResult link;

  @Test
  void itHasEachEventWithItsIdsAndNoSecretOrValue() throws Exception {
    try (Shell shell = new Shell(folder)) {
      shell.write("connections.yaml", "app: {jdbc: 'jdbc:sqlite:app.db', password: hunter2}\n");
      shell.write("people.yaml", DEFINITION);
      shell.write(
          "staff.csv", ONE_ROW + "private-2,private-bob,7\nprivate-3,private-cy,private-pay\n");
      int port = Loopback.freePort();
      Process serve = shell.start("serve", "--port", String.valueOf(port), "--parallelism", "1");
      awaitOutput(shell, serve, "up to date");
      link = Server.LINK.matcher(shell.output()).results().findFirst().orElseThrow();
      assumingThat(
          ListeningPorts.areListed(),
          () ->
              assertThat(ListeningPorts.of(serve))
                  .as("only the console listens")
                  .containsExactly(port));

      shell.write("staff.csv", ONE_ROW);
      shell.await(serve, "it is held", () -> shell.activity().at("/review/id").asInt() == 1);
      assertThat(
              send("POST", "/reviews/1/approve", Map.of("reason", "private-reason")).statusCode())
          .isBetween(200, 204);
      shell.await(serve, "it is released", () -> shell.activity().get("rows").asInt() == 1);
      send("POST", "/reviews/1/approve", Map.of());

      String revision =
          Json.read(send("GET", "", Map.of()).body(), JsonNode.class).get("revision").asText();
      String slower = DEFINITION.replace("100ms", "150ms");
      assertThat(send("PUT", "", Map.of("yaml", slower, "revision", revision)).statusCode())
          .isBetween(200, 204);
      awaitOutput(shell, serve, "(?s)resuming.*up to date");
      shell.write("people.yaml", slower + "kye: [id]\n");
      awaitOutput(shell, serve, "last good definition");
      assertThat(send("DELETE", "", Map.of()).statusCode()).isBetween(200, 204);
      serve.destroy();
      assertThat(serve.waitFor()).isZero();
    }

    assertThat(Files.readString(folder.resolve(".composite/composite.log")))
        .containsSubsequence(
            "people: building, since the store has nothing of it",
            "people: starting run",
            "people: source staff: applied read 1, of the whole source with 3 records",
            "2 inserted, 0 updated, 0 removed, 2 in all",
            "people: the status is UP_TO_DATE",
            "people: the status is PENDING_REMOVAL_REVIEW",
            "is held by review 1",
            "0 inserted, 0 updated, 1 removed, 1 in all",
            "people: the definition has changed",
            "from checkpoint ",
            "people.yaml is refused for [UNKNOWN_PROPERTY]",
            "people: the job has stopped",
            "people: deleted all that was stored")
        .contains(
            "people: released window ",
            "people: review 1 is APPROVED by admin",
            "people: the decision of admin is refused",
            "Refused POST " + TABLE + "/reviews/1/approve with 409",
            "people: admin saved people.yaml")
        .doesNotContain("private-", "hunter2", link.group(2));
  }

  private static void awaitOutput(Shell shell, Process process, String pattern)
      throws InterruptedException {
    Pattern wanted = Pattern.compile(pattern);
    shell.await(process, "it prints " + pattern, () -> wanted.matcher(shell.output()).find());
  }

  private HttpResponse<String> send(String method, String path, Map<String, String> body)
      throws IOException, InterruptedException {
    return HttpClient.newHttpClient()
        .send(
            HttpRequest.newBuilder(URI.create(link.group(1) + TABLE + path))
                .method(method, HttpRequest.BodyPublishers.ofString(Json.write(body)))
                .header("Authorization", "Bearer " + link.group(2))
                .build(),
            HttpResponse.BodyHandlers.ofString());
  }
}
