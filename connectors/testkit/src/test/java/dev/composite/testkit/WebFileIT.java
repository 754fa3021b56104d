package dev.composite.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

class WebFileIT extends SourceContract {
  private HttpServer server;
  private volatile byte[] content;
  private volatile int missingBytes;
  private volatile boolean isDown;

  @BeforeEach
  void serve() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            byte[] body = content;
            if (isDown || !"right".equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
              exchange.sendResponseHeaders(isDown ? 503 : 403, -1);
            } else {
              exchange.sendResponseHeaders(200, body.length + missingBytes);
              exchange.getResponseBody().write(body);
            }
          }
        });
    server.start();
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  @Override
  public String connections() {
    return connectionsWith("right").orElseThrow();
  }

  @Override
  public Optional<String> connectionsWith(String secret) {
    return Optional.of(
        "web: {url: 'http://127.0.0.1:%d', headers: {Authorization: %s}}"
            .formatted(server.getAddress().getPort(), secret));
  }

  @Override
  protected String source() {
    return "connection: web, file: export, format: pairs";
  }

  @Override
  protected void fill(Map<String, String> rows) {
    content = PairsFormat.write(rows).getBytes(UTF_8);
  }

  @Override
  protected boolean breakMidway() {
    missingBytes = 10;
    return true;
  }

  @Override
  public AutoCloseable outage() {
    isDown = true;
    return () -> isDown = false;
  }
}
