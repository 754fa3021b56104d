package dev.composite.connectors.pigment;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.composite.config.connection.NamedConnection;
import dev.composite.connectors.http.Login;
import dev.composite.connectors.http.Quota;
import dev.composite.connectors.http.WebService;
import dev.composite.spi.ConnectorException;
import dev.composite.spi.ScratchFile;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import javax.net.ssl.SSLHandshakeException;
import org.apache.hc.client5.http.ConnectTimeoutException;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.HeaderElements;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpStatus;
import org.apache.hc.core5.http.io.entity.InputStreamEntity;
import org.apache.hc.core5.http.io.support.ClassicRequestBuilder;

/** The calls of Pigment's API for one import configuration, within both of its rate limits. */
final class Pigment {
  private static final int WORDS_BYTES = 2_000;
  private static final ContentType CSV = ContentType.create("text/csv", UTF_8);

  /** A gateway that has given up may have passed the request on. */
  private static final Set<Integer> IN_DOUBT =
      Set.of(HttpStatus.SC_BAD_GATEWAY, HttpStatus.SC_GATEWAY_TIMEOUT);

  /** The import that has begun, or else Pigment's words on why it does not take the file. */
  record Push(Optional<String> importId, String refusal) {}

  private final WebService service;
  private final PigmentOptions options;
  private final Login login;
  private final String configuration;
  private final Quota requests;
  private final Quota imports;

  Pigment(NamedConnection connection, String configuration) {
    service = new WebService(connection, "Pigment");
    options = connection.resolve().options(PigmentOptions.class);
    login = Login.of(options);
    this.configuration = configuration;
    requests = new Quota(options.pigment(), 500, Duration.ofMinutes(5), 4);
    imports = new Quota(options.pigment() + " " + configuration, 300, Duration.ofHours(1), 24);
  }

  /**
   * The body was set aside first, so that a failure in making it cannot send a part. The caller is
   * told before an import may begin, and once it is certain that none has.
   */
  Push push(ScratchFile csv, Runnable mayBegin, Runnable hasNotBegun) throws IOException {
    imports.take();
    ClassicHttpRequest request =
        authorized(
            ClassicRequestBuilder.post(address("push", "csv") + "?configurationId=" + configuration)
                .setEntity(new InputStreamEntity(csv.input(), csv.size(), CSV)));
    mayBegin.run();
    try {
      return service.exchange(request, reply -> pushed(reply, hasNotBegun));
    } catch (ConnectException
        | ConnectTimeoutException
        | UnknownHostException
        | SSLHandshakeException unsent) {
      hasNotBegun.run();
      throw service.lost(unsent);
    } catch (IOException failure) {
      throw service.lost(failure);
    }
  }

  /** Empty if Pigment knows no such import. */
  Optional<ImportReport> status(String importId) {
    ClassicHttpRequest request =
        authorized(
            ClassicRequestBuilder.get(address(importId, "status"))
                .addParameter("includedDetailedReport", "true"));
    return service.call(
        request,
        reply -> {
          if (reply.getCode() == HttpStatus.SC_NOT_FOUND) {
            return Optional.empty();
          }
          requireSuccess(reply);
          return Optional.of(new ImportReport(WebService.json(reply)));
        });
  }

  private Push pushed(ClassicHttpResponse reply, Runnable hasNotBegun) throws IOException {
    int status = reply.getCode();
    if (status != HttpStatus.SC_OK && !IN_DOUBT.contains(status)) {
      hasNotBegun.run();
    }
    service.refuseIfFailing(reply);
    if (status == HttpStatus.SC_BAD_REQUEST || status == HttpStatus.SC_REQUEST_TOO_LONG) {
      return new Push(Optional.empty(), words(reply));
    }
    if (status == HttpStatus.SC_NOT_FOUND) {
      throw ConnectorException.misconfigured(
          "Pigment has no import configuration "
              + configuration
              + " that this key's owner may use. Mend `import`.");
    }
    requireSuccess(reply);
    String importId = WebService.json(reply).path("importId").asText();
    if (!importId.matches("[\\w-]+")) {
      throw new IOException("its answer names no import");
    }
    return new Push(Optional.of(importId), "");
  }

  private void requireSuccess(ClassicHttpResponse reply) throws IOException {
    int status = reply.getCode();
    if (status == HttpStatus.SC_UNAUTHORIZED || status == HttpStatus.SC_FORBIDDEN) {
      throw login.refused(
          "Pigment refuses the key of connection `" + service.connection().name() + "`",
          words(reply),
          "Check that it is of the type Import, has not expired, and may be used from this"
              + " address.");
    }
    if (status != HttpStatus.SC_OK) {
      throw new IOException(words(reply));
    }
  }

  private static String words(ClassicHttpResponse reply) throws IOException {
    return ("it answers "
            + reply.getCode()
            + " "
            + new String(WebService.content(reply).readNBytes(WORDS_BYTES), UTF_8))
        .strip();
  }

  private URI address(String first, String second) {
    return service.address(options.pigment(), "api", "v1", "import", first, second);
  }

  /** No socket is kept: were it closed just as a push went out, that push would be in doubt. */
  private ClassicHttpRequest authorized(ClassicRequestBuilder request) {
    login.checkNotRefused();
    requests.take();
    return request
        .setHeader(HttpHeaders.AUTHORIZATION, "Bearer " + options.token())
        .setHeader(HttpHeaders.ACCEPT, "application/json")
        .setHeader(HttpHeaders.CONNECTION, HeaderElements.CLOSE)
        .build();
  }
}
