package dev.composite.servers;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** A web server that gives every request the same answer, and keeps what it was asked. */
public final class CannedServer implements AutoCloseable {
  /** The port is the client's, and so tells one socket from another. */
  public record Received(Headers headers, String body, int port) {
    public String header(String name) {
      return headers.getFirst(name);
    }
  }

  public final List<Received> requests = new CopyOnWriteArrayList<>();

  /** Of every answer. */
  public final Map<String, String> headers = new ConcurrentHashMap<>();

  private final HttpServer server;
  private volatile int status = 200;
  private volatile String body = "ok";

  public CannedServer() {
    this(0);
  }

  public CannedServer(int port) {
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    server.createContext("/", this::handle);
    server.start();
  }

  public int port() {
    return server.getAddress().getPort();
  }

  public String address() {
    return "http://" + Loopback.ADDRESS + ":" + port();
  }

  public void answerWith(int status, String body) {
    this.status = status;
    this.body = body;
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      String sent = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
      requests.add(
          new Received(exchange.getRequestHeaders(), sent, exchange.getRemoteAddress().getPort()));
      headers.forEach(exchange.getResponseHeaders()::add);
      exchange.sendResponseHeaders(status, 0);
      exchange.getResponseBody().write(body.getBytes(UTF_8));
    }
  }
}
