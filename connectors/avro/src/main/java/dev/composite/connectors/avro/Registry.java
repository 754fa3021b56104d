package dev.composite.connectors.avro;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.composite.config.connection.NamedConnection;
import dev.composite.config.value.Json;
import dev.composite.config.value.Texts;
import dev.composite.config.value.ValueException;
import dev.composite.connectors.http.WebService;
import dev.composite.spi.ConnectorException;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.apache.hc.client5.http.classic.methods.HttpGet;
import org.apache.hc.client5.http.classic.methods.HttpPost;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.HttpStatus;
import org.apache.hc.core5.http.io.entity.StringEntity;
import org.jspecify.annotations.Nullable;

/**
 * A schema registry with Confluent's API. It throws a {@link ConnectorException} while it cannot be
 * asked. Confluent's own client is not on Maven Central, so these few calls are written here.
 */
public record Registry(
    NamedConnection connection, String address, @Nullable String user, @Nullable String password) {
  /** A source's task waits for the answer, and its checkpoints with it. */
  private static final RequestConfig PROMPTLY = WebService.within(Duration.ofSeconds(7));

  private static final ContentType JSON =
      ContentType.create("application/vnd.schemaregistry.v1+json", UTF_8);
  private static final String AVRO = "AVRO";
  private static final int NO_SUCH_SUBJECT = 40401;
  private static final int NO_SUCH_VERSION = 40402;
  private static final int NO_SUCH_SCHEMA = 40403;

  /** Each costs a request whenever a job starts. */
  private static final int VERSIONS_REMEMBERED = 50;

  private record RegistryResponse(int status, JsonNode body) {
    int errorCode() {
      return body.path("error_code").asInt();
    }
  }

  /** Says nothing, as it holds a password. */
  @Override
  public String toString() {
    return "Registry";
  }

  /**
   * Throws a {@link ValueException} if the registry says that there is no such Avro schema.
   *
   * @param kind {@code ids} or {@code guids}
   */
  Schema schema(String kind, String id) {
    RegistryResponse answer = get(at("schemas", kind, id));
    if (answer.errorCode() == NO_SUCH_SCHEMA) {
      throw new ValueException(
          "the registry has no schema " + id + "; check that it is the producer's registry");
    }
    JsonNode found = accepted(answer, "give schema " + id);
    String type = typeOf(found);
    if (!type.equals(AVRO)) {
      throw new ValueException("its schema " + id + " is " + Texts.quote(type) + ", and not Avro");
    }
    try {
      return parse(found, lenientParser(), new HashSet<>());
    } catch (AvroRuntimeException invalid) {
      throw new ValueException("its schema " + id + " is not valid Avro");
    }
  }

  /**
   * A subject's Avro schemas, the newest first. Deleted ones are left out, as the registry leaves
   * them out when it checks a new one.
   */
  List<Schema> newestSchemas(String subject) {
    RegistryResponse listing = get(at("subjects", subject, "versions"));
    if (listing.errorCode() == NO_SUCH_SUBJECT) {
      return List.of();
    }
    String what = "give the schemas of `" + subject + "`";
    return accepted(listing, what)
        .valueStream()
        .map(JsonNode::asInt)
        .sorted(Comparator.reverseOrder())
        .limit(VERSIONS_REMEMBERED)
        .map(
            version -> accepted(get(at("subjects", subject, "versions", version.toString())), what))
        .filter(entry -> typeOf(entry).equals(AVRO) && entry.path("references").isEmpty())
        .map(entry -> lenientParser().parse(entry.path("schema").asText()))
        .toList();
  }

  /** Returns its id, which is the same each time. */
  int register(String subject, Schema schema) {
    HttpPost request = new HttpPost(at("subjects", subject, "versions"));
    request.setEntity(new StringEntity(Json.write(Map.of("schema", schema.toString())), JSON));
    return accepted(ask(request), "take the schema of `" + subject + "`").path("id").asInt();
  }

  private Schema parse(JsonNode entry, Schema.Parser parser, Set<String> known) {
    for (JsonNode reference : entry.path("references")) {
      if (known.add(reference.path("name").asText())) {
        parse(
            referenced(reference.path("subject").asText(), reference.path("version").asText()),
            parser,
            known);
      }
    }
    return parser.parse(entry.path("schema").asText());
  }

  /** Messages outlive a soft delete, after which a version is only given if that is asked for. */
  private JsonNode referenced(String subject, String version) {
    RegistryResponse answer =
        get(URI.create(at("subjects", subject, "versions", version) + "?deleted=true"));
    if (answer.errorCode() == NO_SUCH_SUBJECT || answer.errorCode() == NO_SUCH_VERSION) {
      throw new ValueException(
          "the registry has no version %s of `%s`, which its schema refers to; import it again"
              .formatted(version, subject));
    }
    return accepted(answer, "give `" + subject + "`");
  }

  private static String typeOf(JsonNode entry) {
    return entry.path("schemaType").asText(AVRO);
  }

  private static Schema.Parser lenientParser() {
    return new Schema.Parser(NameValidator.NO_VALIDATION).setValidateDefaults(false);
  }

  private JsonNode accepted(RegistryResponse answer, String what) {
    if (answer.status() == HttpStatus.SC_OK) {
      return answer.body();
    }
    String mend =
        switch (answer.status()) {
          case HttpStatus.SC_UNAUTHORIZED, HttpStatus.SC_FORBIDDEN ->
              "Check `registryUser` and `registryPassword`, and what that user may read and write.";
          case HttpStatus.SC_CONFLICT ->
              "Keep the columns' types, or write a new topic, or relax the subject's"
                  + " compatibility.";
          default -> "Check `registry`.";
        };
    throw ConnectorException.unavailable(
        "The registry of connection `%s` does not %s (%s)"
            .formatted(connection.name(), what, answer.status()),
        new IOException(answer.body().path("message").asText("it gives no reason")),
        mend);
  }

  private WebService service() {
    return new WebService(connection, "its schema registry");
  }

  private URI at(String... path) {
    return service().address(address, path);
  }

  private RegistryResponse get(URI resource) {
    return ask(new HttpGet(resource));
  }

  private RegistryResponse ask(HttpUriRequestBase request) {
    request.setConfig(PROMPTLY);
    if (user != null) {
      byte[] login = (user + ":" + requireNonNullElse(password, "")).getBytes(UTF_8);
      request.setHeader("Authorization", "Basic " + Base64.getEncoder().encodeToString(login));
    }
    return service()
        .call(request, reply -> new RegistryResponse(reply.getCode(), WebService.json(reply)));
  }
}
