package dev.composite.connectors.http;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.composite.config.connection.NamedConnection;
import dev.composite.config.definition.Checks;
import dev.composite.spi.ConnectorException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpStatus;
import org.apache.hc.core5.http.io.HttpClientResponseHandler;
import org.apache.hc.core5.net.URIBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Calls a service's API. It follows no redirect, since a request may carry a secret.
 *
 * @param name of the service, for messages
 */
public record WebService(NamedConnection connection, String name) {
  /** A large import is answered only when it is done. */
  private static final RequestConfig REQUESTS = within(Duration.ofMinutes(5));

  private static final Duration THROTTLED_PAUSE = Duration.ofSeconds(15);
  private static final int JSON_BYTES = 16 << 20;
  private static final ObjectMapper JSON = new ObjectMapper();

  /**
   * Reports a property that is no web address. What a reference stands for is checked when it is
   * used.
   */
  public static void checkAddress(String property, @Nullable String address, Checks checks) {
    if (address != null && !address.matches("(?s)(https?://|\\$\\{).+")) {
      checks.invalid(property, "Write a URL that starts with https:// or http://.");
    }
  }

  /** For a request whose answer is not worth the usual wait. */
  public static RequestConfig within(Duration patience) {
    return Clients.within(patience).setRedirectsEnabled(false).build();
  }

  public static JsonNode json(ClassicHttpResponse reply) throws IOException {
    try {
      return JSON.readTree(content(reply).readNBytes(JSON_BYTES));
    } catch (JsonProcessingException other) {
      throw new IOException("it answers " + reply.getCode() + ", and not with whole JSON");
    }
  }

  public static InputStream content(ClassicHttpResponse reply) throws IOException {
    return reply.getEntity() == null
        ? InputStream.nullInputStream()
        : reply.getEntity().getContent();
  }

  /** The parts are below the address, and are escaped. */
  public URI address(String base, String... parts) {
    try {
      URIBuilder address =
          parts.length == 0
              ? new URIBuilder(base)
              : new URIBuilder(base.replaceFirst("/+$", "")).appendPathSegments(parts);
      if (address.getHost() == null) {
        throw new URISyntaxException(base, "no host");
      }
      return address.build();
    } catch (URISyntaxException invalid) {
      throw ConnectorException.unavailable(
          cannotReach() + ": its address is no URL. Mend connections.yaml.");
    }
  }

  /** The reader gets every reply but those of a service that is throttled or failing. */
  public <T> T call(ClassicHttpRequest request, HttpClientResponseHandler<T> reader) {
    try {
      return exchange(
          request,
          reply -> {
            refuseIfFailing(reply);
            return reader.handleResponse(reply);
          });
    } catch (IOException failure) {
      throw lost(failure);
    }
  }

  /** For a caller that must tell how far a request has got. */
  public <T> T exchange(ClassicHttpRequest request, HttpClientResponseHandler<T> reader)
      throws IOException {
    return Clients.send(request, REQUESTS, (hop, body, context) -> {}, reader);
  }

  public void refuseIfFailing(ClassicHttpResponse reply) {
    int status = reply.getCode();
    if (status == HttpStatus.SC_TOO_MANY_REQUESTS) {
      throw ConnectorException.unavailable(
              "%s throttles connection `%s` (429). If that lasts, raise `every`."
                  .formatted(name, connection.name()))
          .retryIn(Clients.pauseAfter(reply, THROTTLED_PAUSE));
    }
    if (Clients.isPassingFailure(status)) {
      throw ConnectorException.unavailable(
              cannotReach() + ": it answers " + status + ". Check that it is up.")
          .retryIn(Clients.pauseAfter(reply, Clients.USUAL_PAUSE));
    }
  }

  public ConnectorException lost(IOException failure) {
    return Clients.lost(cannotReach(), failure, "Check its address, and that the service is up.");
  }

  private String cannotReach() {
    return "Connection `" + connection.name() + "` cannot reach " + name;
  }
}
