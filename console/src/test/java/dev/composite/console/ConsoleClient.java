package dev.composite.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.composite.config.value.Json;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Map;

/** Calls a console that a subclass has started. */
public abstract class ConsoleClient {
  private final HttpClient http = HttpClient.newHttpClient();

  public abstract String address();

  /** The first token, which is an editor's. */
  public abstract String token();

  /** With the first token. */
  public HttpResponse<String> send(String method, String path, Map<String, String> body) {
    return send(method, path, Json.write(body), "Authorization", "Bearer " + token());
  }

  public HttpResponse<String> send(String method, String path, String body, String... headers) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(address() + path))
            .method(method, HttpRequest.BodyPublishers.ofString(body));
    return http.sendAsync(
            (headers.length == 0 ? request : request.headers(headers)).build(),
            HttpResponse.BodyHandlers.ofString())
        .join();
  }

  public JsonNode get(String path) {
    HttpResponse<String> response = send("GET", "/api/v1" + path, Map.of());
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    return Json.read(response.body(), JsonNode.class);
  }
}
