package dev.composite.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.composite.config.value.Json;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** {@code composite serve} or {@code console} on a free port, and a client for it. */
final class Server implements AutoCloseable {
  static final Pattern LINK = Pattern.compile("(http://\\S+)/sign-in#token=(\\w+)");

  final BackgroundRun run;
  final String address;
  final String token;
  private final HttpClient http = HttpClient.newHttpClient();

  Server(String command, Path workspace, String... options) throws InterruptedException {
    run =
        new BackgroundRun(
            Stream.concat(
                    Stream.of(command, workspace.toString(), "--port", "0", "--parallelism", "1"),
                    Stream.of(options))
                .toList());
    run.await(() -> LINK.matcher(run.output()).find(), true);
    MatchResult link = LINK.matcher(run.output()).results().findFirst().orElseThrow();
    address = link.group(1);
    token = link.group(2);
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
    run.close();
  }
}
