package dev.composite.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.standardwebhooks.Webhook;
import com.standardwebhooks.exceptions.WebhookVerificationException;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.composite.servers.KafkaServer;
import dev.composite.servers.Loopback;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NoticesIT {
  private static final String SECRET =
      "whsec_" + Base64.getEncoder().encodeToString("twenty-four bytes, or more".getBytes(UTF_8));
  private static final String DEFINITION =
      """
      id: t
      window: 200ms
      sources: [{alias: a, file: a.csv, key: [id], every: 100ms}, {alias: b, file: b.csv, key: [id], every: 100ms}]
      join: {type: inner, match: [{fields: [a.k, b.k]}]}
      columns: [{name: id, from: a.id}, {name: share, formula: 1 / a.n}]
      gate: {fanoutHaltThreshold: 2}
      notify: [{connection: chat, %s}]
      """;

  /** By id, so that a repeat counts once. */
  private final Map<String, JsonNode> verified = Collections.synchronizedMap(new LinkedHashMap<>());

  @TempDir private Path folder;
  private Shell shell;
  private int port;
  private HttpServer receiver;

  @BeforeEach
  void write() throws IOException {
    shell = Shell.serial(folder);
    port = Loopback.freePort();
    shell.write(
        "connections.yaml",
        "chat: {webhook: 'http://%s:%s/hook', secret: '%s'}"
            .formatted(Loopback.ADDRESS, port, SECRET));
    shell.write("a.csv", "id,k,n\n1,x,1\n2,x,1\n3,x,1\n4,x,1\n");
    shell.write("b.csv", "id,k\n1,x\n");
  }

  @AfterEach
  void stop() {
    shell.close();
    receiver.stop(0);
  }

  @Test
  void aReviewsStartAndEndReachAReceiverThatWasDownAcrossAKill() throws Exception {
    shell.write("t.yaml", DEFINITION.formatted("when: [review, failed, errors, recovered]"));
    Process first = shell.start("run");
    shell.await(first, "it has rows", () -> shell.activity().path("rows").asInt() == 4);
    shell.write("b.csv", "id,k\n1,x\n2,x\n3,x\n");
    shell.await(first, "the receiver is missed", () -> shell.errors().contains("NOT_DELIVERED 1"));
    assertThat(shell.activity().get("status").asText()).isEqualTo("PENDING_FANOUT_REVIEW");
    shell.call(0, "review approve");
    first.destroyForcibly().waitFor();

    try (BackgroundRun second = shell.run()) {
      second.await(() -> shell.activity().path("rows").asInt(), 12);
      listen();
      second.await(() -> verified.size() >= 3 && shell.errors().isEmpty(), true);
    }
    assertThat(verified.values())
        .extracting(notice -> notice.get("type").asText())
        .containsExactly("review.began", "review.ended", "recovered");
    assertThat(verified.toString()).contains(System.getProperty("user.name") + " approved");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aChatMessageQuotesValuesOnlyIfAskedAndAsText(boolean samples) throws Exception {
    listen();
    shell.write(
        "t.yaml", DEFINITION.formatted("when: [errors], style: slack, samples: " + samples));
    shell.write("a.csv", "id,k,n\n1,x,<!channel>\n");
    shell.call(0, "build");
    shell.call(0, "build");
    assertThat(verified).hasSize(1);
    String text = verified.values().iterator().next().get("text").asText();
    assertThat(text).startsWith("t has errors.\nEXPRESSION_ERROR share: 1").doesNotContain("<");
    assertThat(text.contains("&lt;!channel&gt;")).isEqualTo(samples);
  }

  /** As with a full disk, neither a checkpoint nor the store can be written. */
  @Test
  void aFailingJobIsToldOfThoughItsStoreCannotBeWritten() throws Exception {
    listen();
    shell.write("t.yaml", DEFINITION.formatted("when: [failed, recovered]"));
    Jdbi store = Jdbi.create("jdbc:sqlite:" + folder.resolve(".composite/store.db"));
    try (BackgroundRun run = shell.run()) {
      run.expectRestarts();
      run.await(() -> shell.activity().get("current").asBoolean(), true);
      store.useHandle(
          handle ->
              handle.execute(
                  "CREATE TRIGGER no_room BEFORE UPDATE ON composites BEGIN SELECT RAISE(FAIL, 'no"
                      + " room'); END"));
      shell.write("a.csv", "id,k,n\n1,x,1\n");

      run.await(this::types, List.of("failed.began"));
      assertThat(shell.activity().get("current").asBoolean()).isFalse();
      assertThat(shell.activity().get("status").asText()).isEqualTo("FAILED");
      assertThat(shell.activity().at("/errors/0/message").asText()).contains("no room");

      store.useHandle(handle -> handle.execute("DROP TRIGGER no_room"));
      run.await(this::types, List.of("failed.began", "failed.ended", "recovered"));
      run.await(() -> shell.activity().get("current").asBoolean(), true);
      assertThat(shell.activity().get("rows").asInt()).isEqualTo(1);
    }
  }

  private List<String> types() {
    return List.copyOf(verified.values()).stream()
        .map(notice -> notice.get("type").asText())
        .toList();
  }

  private void listen() throws IOException {
    receiver = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
    receiver.createContext("/hook", this::receive);
    receiver.start();
  }

  private void receive(HttpExchange exchange) throws IOException {
    try (exchange) {
      String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
      new Webhook(SECRET)
          .verify(
              body,
              java.net.http.HttpHeaders.of(exchange.getRequestHeaders(), (name, value) -> true));
      verified.put(exchange.getRequestHeaders().getFirst("webhook-id"), KafkaServer.parse(body));
      exchange.sendResponseHeaders(204, -1);
    } catch (WebhookVerificationException
        | com.standardwebhooks.exceptions.EmptyWebhookSecretException forged) {
      throw new IOException(forged);
    }
  }
}
