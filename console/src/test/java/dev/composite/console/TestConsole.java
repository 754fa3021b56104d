package dev.composite.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.composite.config.value.Json;
import dev.composite.console.access.SignOn;
import dev.composite.console.http.Route;
import dev.composite.host.TestHost;
import dev.composite.host.workspace.ServedWorkspace;
import dev.composite.servers.Loopback;
import dev.composite.store.Store;
import dev.composite.store.access.Role;
import dev.composite.store.access.Tokens;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;

/** A console on a free port, and a client for it. */
final class TestConsole implements AutoCloseable {
  final String token = Tokens.newSecret();
  final String address;

  private final HttpClient http = HttpClient.newHttpClient();
  private final ServedWorkspace workspace;
  private final Console console;

  TestConsole(TestHost host, boolean ownsJobs) throws IOException {
    this(host, ownsJobs, null);
  }

  TestConsole(TestHost host, boolean ownsJobs, SignOn signOn) throws IOException {
    workspace = ServedWorkspace.open(host.host(), host.host().home().workspace(), ownsJobs);
    console = new Console(workspace, "", token, signOn);
    address = "http://" + Loopback.ADDRESS + ":" + console.start(Loopback.ADDRESS, 0);
  }

  /** Returns the secret of a new token, which has the role's name. */
  static String newToken(TestHost host, Role role) {
    try (Store store = host.openStore()) {
      return new Tokens(store).create(role.label(), role).orElseThrow();
    }
  }

  List<Route> routes() {
    return console.routes();
  }

  /** With the first token. */
  HttpResponse<String> send(String method, String path, Map<String, String> body) {
    return send(method, path, Json.write(body), "Authorization", "Bearer " + token);
  }

  HttpResponse<String> send(String method, String path, String body, String... headers) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(address + path))
            .method(method, HttpRequest.BodyPublishers.ofString(body));
    return http.sendAsync(
            (headers.length == 0 ? request : request.headers(headers)).build(),
            HttpResponse.BodyHandlers.ofString())
        .join();
  }

  JsonNode get(String path) {
    HttpResponse<String> response = send("GET", "/api/v1" + path, Map.of());
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    return Json.read(response.body(), JsonNode.class);
  }

  @Override
  public void close() {
    try (workspace) {
      console.close();
    }
  }
}
