package dev.composite.connectors.file;

import dev.composite.config.connection.ConnectionException;
import dev.composite.config.connection.NamedConnection;
import dev.composite.config.connection.ResolvedConnection;
import dev.composite.connectors.record.UnreadableSourceException;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A file below a `url` connection. It is downloaded whole before it is read, and asked for again by
 * its ETag.
 */
final class HttpFile implements AutoCloseable {
  private static final int CONNECT_MILLISECONDS = 7_000;
  private static final int SILENCE_MILLISECONDS = 30_000;
  private static final int MOST_REDIRECTS = 10;
  private static final int ATTEMPTS = 3;
  private static final Duration BETWEEN_ATTEMPTS = Duration.ofSeconds(1);
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(30);
  private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);
  private static final Set<Integer> PASSING_FAILURES = Set.of(408, 429, 500, 502, 503, 504);

  private record Download(ScratchFile content, SourceFile file, @Nullable String etag) {}

  private final NamedConnection named;
  private final String location;
  private @Nullable Download last;
  private Instant notBefore = Instant.MIN;

  HttpFile(NamedConnection named, String location) {
    this.named = named;
    this.location = location;
  }

  /** Throws an {@link UnreadableSourceException} unless it has the whole file. */
  SourceFile fetch() {
    try {
      ResolvedConnection connection = named.resolve();
      for (int attempt = 1; ; attempt++) {
        awaitTurn();
        try {
          return download(connection);
        } catch (IOException failure) {
          if (attempt == ATTEMPTS || failure instanceof SocketTimeoutException) {
            throw refusal(
                "cannot fetch",
                connection.describe(failure) + ". Check its `url`, and that the server is up.");
          }
          notBefore =
              notBefore.isAfter(Instant.now()) ? notBefore : Instant.now().plus(BETWEEN_ATTEMPTS);
        }
      }
    } catch (ConnectionException unresolved) {
      throw new UnreadableSourceException(unresolved.reason());
    } catch (IllegalArgumentException invalid) {
      throw refusal("cannot fetch", "its `url`, a header or a redirect is not valid.");
    }
  }

  @Override
  public void close() {
    if (last != null) {
      last.content().close();
    }
  }

  private void awaitTurn() {
    Instant now = Instant.now();
    if (notBefore.isAfter(now.plus(LONGEST_WAIT))) {
      throw refusal(
          "cannot fetch",
          "the server has asked not to be called before "
              + notBefore.truncatedTo(ChronoUnit.SECONDS)
              + ".");
    }
    try {
      Thread.sleep(notBefore.isAfter(now) ? Duration.between(now, notBefore).toMillis() + 1 : 0);
    } catch (InterruptedException stopping) {
      Thread.currentThread().interrupt();
      throw refusal("cannot fetch", "the job is stopping.");
    }
  }

  private SourceFile download(ResolvedConnection connection) throws IOException {
    URI home = address(connection.address());
    URI uri = home;
    for (int redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
      HttpURLConnection request =
          open(uri, isSameServer(uri, home) ? connection.headers() : Map.of());
      try {
        String next = request.getHeaderField("Location");
        if (!REDIRECTS.contains(request.getResponseCode()) || next == null) {
          return take(request);
        }
        uri = uri.resolve(next);
        if (!"https".equals(uri.getScheme())
            && !Objects.equals(uri.getScheme(), home.getScheme())) {
          throw refusal("will not fetch", "it is redirected to a less safe kind of address.");
        }
      } finally {
        request.disconnect();
      }
    }
    throw refusal("cannot fetch", "it is redirected more than 10 times.");
  }

  private HttpURLConnection open(URI uri, Map<String, String> headers) throws IOException {
    if (!(uri.toURL().openConnection() instanceof HttpURLConnection request)) {
      throw new IllegalArgumentException("Not HTTP");
    }
    request.setInstanceFollowRedirects(false);
    request.setConnectTimeout(CONNECT_MILLISECONDS);
    request.setReadTimeout(SILENCE_MILLISECONDS);
    request.setRequestProperty("Accept", "*/*");
    headers.forEach(request::setRequestProperty);
    if (last != null && last.etag() != null) {
      request.setRequestProperty("If-None-Match", last.etag());
    }
    return request;
  }

  private SourceFile take(HttpURLConnection response) throws IOException {
    int status = response.getResponseCode();
    if (status == HttpURLConnection.HTTP_NOT_MODIFIED && last != null) {
      return last.file();
    }
    if (PASSING_FAILURES.contains(status)) {
      notBefore = retryAfter(response);
      throw new IOException("the server answers " + status);
    }
    if (status != HttpURLConnection.HTTP_OK) {
      throw refusal(
          "cannot fetch",
          "the server answers "
              + status
              + ". Check `file`, and the connection's `url` and `headers`.");
    }
    if (String.valueOf(response.getContentType()).startsWith("text/html")) {
      throw refusal(
          "gets a web page for",
          "such as a sign-in page, and not data. Check its `headers`, and who may open the file.");
    }
    Download download = store(response);
    close();
    last = download;
    return download.file();
  }

  private Download store(HttpURLConnection response) throws IOException {
    ScratchFile content = new ScratchFile();
    try (InputStream body = response.getInputStream()) {
      if (body.transferTo(content.output()) < response.getContentLengthLong()) {
        throw new IOException("its body is cut short");
      }
      return new Download(content, content.asSource(location), response.getHeaderField("ETag"));
    } catch (IOException | RuntimeException failure) {
      content.close();
      throw failure;
    }
  }

  private static Instant retryAfter(HttpURLConnection response) {
    long seconds = response.getHeaderFieldLong("Retry-After", -1);
    return seconds >= 0
        ? Instant.now().plusSeconds(Math.min(seconds, Integer.MAX_VALUE))
        : Instant.ofEpochMilli(response.getHeaderFieldDate("Retry-After", 0));
  }

  /** A query in the connection's URL, such as a key, goes with every file. */
  private URI address(String url) {
    String[] base = url.split("\\?", 2);
    String below =
        base[0].replaceFirst("/*$", location.startsWith("?") ? "" : "/")
            + location.replace(" ", "%20");
    return URI.create(
        URI.create(
                base.length == 1 ? below : below + (location.contains("?") ? "&" : "?") + base[1])
            .toASCIIString());
  }

  private static boolean isSameServer(URI uri, URI home) {
    return Objects.equals(uri.getScheme(), home.getScheme())
        && Objects.equals(uri.getAuthority(), home.getAuthority());
  }

  private UnreadableSourceException refusal(String what, String why) {
    return new UnreadableSourceException(
        "Connection `" + named.name() + "` " + what + " " + location + ": " + why);
  }
}
