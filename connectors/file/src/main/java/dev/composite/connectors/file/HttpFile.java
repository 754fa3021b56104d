package dev.composite.connectors.file;

import dev.composite.config.connection.NamedConnection;
import dev.composite.connectors.http.Clients;
import dev.composite.spi.ConnectorException;
import dev.composite.spi.FileSource;
import dev.composite.spi.FurtherPages;
import dev.composite.spi.ScratchFile;
import dev.composite.spi.SourceFile;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hc.client5.http.classic.methods.HttpGet;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.HttpRequest;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.HttpStatus;
import org.jspecify.annotations.Nullable;

/**
 * A file on a web server. It is downloaded whole before it is read, and asked for again by its
 * ETag.
 */
final class HttpFile implements FileSource.Listing {
  private static final RequestConfig REQUESTS =
      Clients.within(Duration.ofSeconds(30))
          .setMaxRedirects(10)
          .setCircularRedirectsAllowed(true)
          .setContentCompressionEnabled(false)
          .build();
  private static final Pattern TAB = Pattern.compile("#gid=(\\d+)");

  /** Some services link to a next page even from the last, and say that it has no results. */
  private static final Pattern NEXT_LINK =
      Pattern.compile(
          "(?i);\\s*rel\\s*=\\s*([\"']([-\\w ]* )?)?next(?![-\\w])(?![^<]*results=\"false\")");

  private record Download(ScratchFile content, SourceFile file, @Nullable Header etag) {}

  private final NamedConnection connection;
  private final String location;
  private @Nullable Download last;

  HttpFile(NamedConnection connection, String location) {
    this.connection = connection;
    this.location = location;
  }

  @Override
  public List<SourceFile> list() {
    WebServerOptions server = connection.resolve().options(WebServerOptions.class);
    try {
      URI home = address(server.url());
      HttpGet request = new HttpGet(home);
      request.addHeader(HttpHeaders.ACCEPT, "*/*");
      if (last != null && last.etag() != null) {
        request.addHeader(HttpHeaders.IF_NONE_MATCH, last.etag().getValue());
      }
      return List.of(
          Clients.send(
              request, REQUESTS, (hop, body, context) -> prepare(hop, home, server), this::take));
    } catch (IOException failure) {
      throw Clients.lost(cannotFetch(), failure, "Check its `url`, and that the server is up.");
    } catch (IllegalArgumentException invalid) {
      throw ConnectorException.misconfigured(
          cannotFetch() + ": its `url`, a header or a redirect is not valid.");
    }
  }

  @Override
  public boolean hasCopies() {
    return true;
  }

  @Override
  public void close() {
    if (last != null) {
      last.content().close();
    }
  }

  /** The headers are added to each request, since a redirect would take them to any server. */
  private void prepare(HttpRequest request, URI home, WebServerOptions server) {
    if (!"https".equals(request.getScheme()) && !request.getScheme().equals(home.getScheme())) {
      throw ConnectorException.misconfigured(
          cannotFetch() + ": it is redirected to a less safe kind of address.");
    }
    if (new HttpHost(request.getScheme(), request.getAuthority()).equals(HttpHost.create(home))) {
      server.headers().forEach(request::setHeader);
    }
  }

  private SourceFile take(ClassicHttpResponse response) throws IOException {
    int status = response.getCode();
    if (status == HttpStatus.SC_NOT_MODIFIED && last != null) {
      refuseAPage(response);
      return last.file();
    }
    String answer = cannotFetch() + ": the server answers " + status + ". Check ";
    if (Clients.isPassingFailure(status)) {
      throw ConnectorException.unavailable(answer + "that it is up.")
          .retryIn(Clients.pauseAfter(response, Clients.USUAL_PAUSE));
    }
    if (status != HttpStatus.SC_OK) {
      throw ConnectorException.unavailable(
          answer + "`file`, and the connection's `url` and `headers`.");
    }
    if (String.valueOf(response.getEntity().getContentType()).startsWith("text/html")) {
      throw ConnectorException.unavailable(
          cannotFetch()
              + ": it gets a web page, such as a sign-in page, and not data. Check its `headers`,"
              + " and who may open the file.");
    }
    SourceFile.Sole sole = new SourceFile.Sole(true, refuseAPage(response));
    ScratchFile content = new ScratchFile();
    try {
      response.getEntity().writeTo(content.output());
    } catch (IOException | RuntimeException failure) {
      content.close();
      throw failure;
    }
    close();
    last =
        new Download(
            content,
            content.asSource(location).asSole(sole),
            response.getFirstHeader(HttpHeaders.ETAG));
    return last.file();
  }

  /** Returns how many records the headers announce, which only the file's reader can check. */
  private long refuseAPage(HttpResponse response) {
    FurtherPages pages = new FurtherPages(true);
    for (Header header : response.getHeaders()) {
      boolean isLink = header.getName().equalsIgnoreCase("Link");
      if (isLink && NEXT_LINK.matcher(header.getValue()).find()) {
        throw FurtherPages.unreadable(location, "its `Link` header leads to another", "");
      }
      pages.see(header.getName(), header.getValue());
    }
    Optional<String> sign = pages.sign(Long.MAX_VALUE);
    if (sign.isPresent()) {
      throw FurtherPages.unreadable(location, "its header " + sign.get(), "");
    }
    return pages.total().orElse(0);
  }

  /**
   * A query in the connection's URL, such as a key, goes with every file. A login in it is not
   * sent. A sheet's address may be as the browser has it, whose `#gid` no server would see.
   */
  private URI address(String url) {
    String[] base = url.replaceFirst("//[^/?]*@", "//").replaceFirst("#.*", "").split("\\?", 2);
    String folder = base[0].replaceFirst("(/spreadsheets/d/[^/]+)/edit$", "$1");
    String below =
        folder.replaceFirst("/*$", location.startsWith("?") ? "" : "/")
            + location.replaceFirst("#.*", "").replace(" ", "%20");
    String address = base.length == 1 ? below : withParameters(below, base[1]);
    Matcher tab = TAB.matcher(location.contains("gid=") ? location : url);
    if (tab.find()) {
      address =
          withParameters(
              address.replaceAll("(?<=[?&])gid=\\d+&|[?&]gid=\\d+$", ""), "gid=" + tab.group(1));
    }
    return URI.create(URI.create(address).toASCIIString());
  }

  private static String withParameters(String address, String parameters) {
    return address + (address.contains("?") ? "&" : "?") + parameters;
  }

  private String cannotFetch() {
    return "Connection `" + connection.name() + "` cannot fetch " + location;
  }
}
