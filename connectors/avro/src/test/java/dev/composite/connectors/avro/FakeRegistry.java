package dev.composite.connectors.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.composite.config.value.Json;
import dev.composite.servers.Loopback;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.avro.Schema;
import org.apache.avro.SchemaCompatibility;
import org.apache.avro.SchemaCompatibility.SchemaCompatibilityType;

/**
 * A schema registry as Confluent's documents have it, with its default of backward compatibility. A
 * version that is deleted softly keeps its id, and is otherwise found only under {@code
 * deleted=true}. No real registry can be had for tests.
 */
public final class FakeRegistry implements AutoCloseable {
  public static final String PASSWORD = "registry-secret";

  private record Entry(String schema, List<Map<String, ?>> references) {}

  private record Version(String subject, int number, int id) {}

  private record Reply(int status, Object body) {
    static Reply error(int status, int code, String message) {
      return new Reply(status, Map.of("error_code", code, "message", message));
    }
  }

  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
  private final List<Entry> entries = new ArrayList<>();
  private final List<Version> versions = new ArrayList<>();
  private final List<Version> deleted = new ArrayList<>();
  public volatile boolean isDown;

  public FakeRegistry() throws IOException {
    server.createContext("/", this::answer);
    server.start();
  }

  public String url() {
    return "http://" + Loopback.ADDRESS + ":" + server.getAddress().getPort();
  }

  static byte[] message(int id, int... datum) {
    ByteBuffer bytes = ByteBuffer.allocate(5 + datum.length).put((byte) 0).putInt(id);
    for (int next : datum) {
      bytes.put((byte) next);
    }
    return bytes.array();
  }

  public synchronized String schemaOf(byte[] message) {
    return entries.get(ByteBuffer.wrap(message).getInt(1) - 1).schema();
  }

  /** Returns the schema's id. */
  public synchronized int add(String subject, String schema, List<Map<String, ?>> references) {
    Entry entry = new Entry(schema, references);
    if (!entries.contains(entry)) {
      entries.add(entry);
    }
    int id = entries.indexOf(entry) + 1;
    if (versionsOf(subject, false).stream().noneMatch(version -> version.id() == id)) {
      versions.add(new Version(subject, versionsOf(subject, true).size() + 1, id));
    }
    return id;
  }

  synchronized void deleteSoftly(String subject) {
    deleted.addAll(versionsOf(subject, false));
  }

  synchronized void deleteForGood(String subject) {
    versions.removeIf(version -> version.subject().equals(subject));
    deleted.retainAll(versions);
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      Reply reply = replyTo(exchange);
      exchange.sendResponseHeaders(reply.status(), 0);
      exchange.getResponseBody().write(Json.write(reply.body()).getBytes(UTF_8));
    }
  }

  private synchronized Reply replyTo(HttpExchange exchange) throws IOException {
    String login =
        "Basic " + Base64.getEncoder().encodeToString(("app:" + PASSWORD).getBytes(UTF_8));
    if (isDown) {
      return new Reply(503, Map.of());
    }
    if (!login.equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
      return Reply.error(401, 401, "Unauthorized");
    }
    String[] path = exchange.getRequestURI().getPath().split("/", -1);
    if (path[1].equals("schemas")) {
      return byId(Integer.parseInt(path[3]));
    }
    if (exchange.getRequestMethod().equals("POST")) {
      String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
      return register(path[2], Json.read(body, JsonNode.class).get("schema").asText());
    }
    List<Version> found =
        versionsOf(path[2], "deleted=true".equals(exchange.getRequestURI().getQuery()));
    if (found.isEmpty()) {
      return Reply.error(404, 40401, "Subject not found");
    }
    if (path.length == 4) {
      return new Reply(200, found.stream().map(Version::number).toList());
    }
    Optional<Version> named =
        found.stream().filter(version -> version.number() == Integer.parseInt(path[4])).findAny();
    return named.isEmpty() ? Reply.error(404, 40402, "Version not found") : byId(named.get().id());
  }

  private Reply byId(int id) {
    if (versions.stream().noneMatch(version -> version.id() == id)) {
      return Reply.error(404, 40403, "Schema not found");
    }
    Entry entry = entries.get(id - 1);
    return new Reply(200, Map.of("schema", entry.schema(), "references", entry.references()));
  }

  private Reply register(String subject, String schema) {
    List<String> earlier =
        versionsOf(subject, false).stream()
            .map(version -> entries.get(version.id() - 1).schema())
            .toList();
    if (!earlier.isEmpty()
        && !earlier.contains(schema)
        && !canRead(schema, earlier.get(earlier.size() - 1))) {
      return Reply.error(
          409, 409, "Schema being registered is incompatible with an earlier schema");
    }
    return new Reply(200, Map.of("id", add(subject, schema, List.of())));
  }

  private List<Version> versionsOf(String subject, boolean deletedToo) {
    return versions.stream()
        .filter(version -> version.subject().equals(subject))
        .filter(version -> deletedToo || !deleted.contains(version))
        .toList();
  }

  private static boolean canRead(String reader, String writer) {
    return SchemaCompatibility.checkReaderWriterCompatibility(
                new Schema.Parser().parse(reader), new Schema.Parser().parse(writer))
            .getType()
        == SchemaCompatibilityType.COMPATIBLE;
  }
}
