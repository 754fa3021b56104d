package dev.composite.connectors.adaptive;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.composite.config.connection.NamedConnection;
import dev.composite.connectors.adaptive.Reply.XmlElement;
import dev.composite.connectors.http.Clients;
import dev.composite.connectors.http.Login;
import dev.composite.connectors.http.WebService;
import dev.composite.spi.ConnectorException;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpStatus;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.io.support.ClassicRequestBuilder;

/** Makes calls to one instance. Each is one XML document, with the login in it. */
final class Adaptive {
  /** The numbers and dates that are sent and read are in this locale's forms. */
  private static final String LOCALE = "en_US";

  private final WebService service;
  private final AdaptiveOptions options;
  private final Login login;

  Adaptive(NamedConnection connection) {
    service = new WebService(connection, "Adaptive Planning");
    options = connection.resolve().options(AdaptiveOptions.class);
    login = Login.of(options);
  }

  static Xml method(String name) {
    return Xml.element("call").with("method", name).with("callerName", "composite-tables");
  }

  /** Throws unless it has succeeded. The output's text goes to the writer. */
  Reply export(Xml method, List<Xml> elements, Writer output, String mend) throws IOException {
    Reply reply = call(method, elements, Optional.empty(), output);
    if (!reply.succeeded()) {
      throw ConnectorException.unavailable(
          "Adaptive Planning refuses an export to connection `" + service.connection().name() + "`",
          new IOException(reply.complaints().orElseThrow()),
          mend);
    }
    return reply;
  }

  /** For what not every user may list. Empty if it is refused. */
  Optional<XmlElement> describe(String method, List<Xml> elements) throws IOException {
    return Optional.of(call(method(method), elements, Optional.empty(), Writer.nullWriter()))
        .filter(Reply::succeeded)
        .map(Reply::document);
  }

  /** Sheets are assigned to levels or to users, and a call that names one must say which. */
  boolean isUserAssigned(String sheet) throws IOException {
    return describe("exportSheets", List.of()).stream()
        .flatMap(all -> Stream.concat(all.all("modeled-sheet"), all.all("cube-sheet")))
        .anyMatch(item -> item.attribute("name").equalsIgnoreCase(sheet) && item.is("isGlobal"));
  }

  Reply importRows(String method, List<Xml> elements, ImportRows rows) throws IOException {
    return call(method(method), elements, Optional.of(rows), Writer.nullWriter());
  }

  /** Throws if there is no such version that this user may see. */
  XmlElement version(String name) throws IOException {
    return Metadata.VERSIONS.find(name, Metadata.VERSIONS.list(this));
  }

  /** Only the rows are on disk, so the login is never written there. */
  private Reply call(Xml method, List<Xml> elements, Optional<ImportRows> rows, Writer output)
      throws IOException {
    login.checkNotRefused();
    String token = options.usesWorkday() ? login.token(this::fetchToken) : null;
    Xml credentials =
        Xml.element("credentials")
            .with("login", options.user())
            .with("password", options.password())
            .with("token", token)
            .with("instanceCode", options.instance())
            .with("locale", LOCALE);
    String start =
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>"
            + method.holding(List.of(credentials)).holding(elements).opened();
    HttpEntity body =
        rows.isPresent()
            ? rows.get().between(start, "</call>")
            : new ByteArrayEntity((start + "</call>").getBytes(UTF_8), ContentType.APPLICATION_XML);
    ClassicHttpRequest request =
        ClassicRequestBuilder.post(service.address(options.adaptive())).setEntity(body).build();
    Reply reply =
        service.call(
            request,
            answer -> {
              if (answer.getCode() != HttpStatus.SC_OK) {
                throw new IOException("it answers " + answer.getCode());
              }
              return Reply.read(
                  WebService.content(answer),
                  output,
                  words -> token == null ? words : words.replace(token, "***"));
            });
    if (reply.refusesLogin()) {
      throw refusal(reply);
    }
    return reply;
  }

  /** A token may have expired early, so its refusal counts only if a new one is refused too. */
  private ConnectorException refusal(Reply reply) {
    String what =
        "Adaptive Planning refuses the login of connection `" + service.connection().name() + "`";
    String words = reply.complaints().orElseThrow();
    if (options.usesWorkday() && login.forgetToken()) {
      return ConnectorException.unavailable(
              what, new IOException(words), "A new token is asked for.")
          .retryIn(Clients.USUAL_PAUSE);
    }
    return login.refused(
        what, words, "Check it in connections.yaml, and that the user is not locked.");
  }

  private Login.AccessToken fetchToken() {
    return new WorkdayToken(new WebService(service.connection(), "Workday"), options, login)
        .fetch();
  }
}
