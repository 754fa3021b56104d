package dev.composite.connectors.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.standardwebhooks.Webhook;
import com.standardwebhooks.exceptions.EmptyWebhookSecretException;
import com.standardwebhooks.exceptions.WebhookSigningException;
import dev.composite.config.connection.NamedConnection;
import dev.composite.config.value.Json;
import dev.composite.config.value.Keys;
import dev.composite.connectors.http.Clients;
import dev.composite.connectors.http.WebService;
import dev.composite.spi.ConnectorException;
import dev.composite.spi.Notice;
import dev.composite.spi.NoticeTarget;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.hc.client5.http.classic.methods.HttpPost;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.HttpStatus;
import org.apache.hc.core5.http.io.entity.StringEntity;

/** Posts to a webhook, as Standard Webhooks prescribe. */
record Receiver(
    NamedConnection connection,
    String name,
    Mapping mapping,
    List<Notice.Occasion> when,
    WebhookOptions.Style style,
    boolean samples)
    implements NoticeTarget {
  private static final RequestConfig REQUESTS = WebService.within(Duration.ofSeconds(20));
  private static final int WORDS_BYTES = 300;

  /** Slack's Web API, and its workflows, say so in a reply of 200. */
  private static final Pattern SLACK_REFUSAL = Pattern.compile("\\s*\\{\\s*\"ok\"\\s*:\\s*false");

  @Override
  public String format(Notice notice) {
    return Json.write(
        switch (style) {
          case JSON -> notice;
          case SLACK -> Map.of("text", chatText(notice.data()));
        });
  }

  @Override
  public void check() {
    request("msg_check", "", Instant.EPOCH);
  }

  @Override
  public Optional<String> send(String id, String body, Instant now) {
    try {
      return service().exchange(request(id, body, now), this::read);
    } catch (IOException failure) {
      throw service().lost(failure);
    }
  }

  @Override
  public String addressHash() {
    return Keys.sha256(options().webhook());
  }

  private static String chatText(Notice.Data data) {
    StringBuilder text = new StringBuilder(data.message());
    for (Notice.ListedError error : data.errors()) {
      text.append("\n" + String.join(" ", error.about().values()) + ": " + error.count());
      error.samples().forEach(sample -> text.append("\n    ").append(sample));
    }
    // These three would make links and mentions of people's text.
    String escaped =
        text.toString().replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    return data.link().isEmpty() ? escaped : escaped + "\n<" + data.link() + ">";
  }

  private Optional<String> read(ClassicHttpResponse reply) throws IOException {
    int status = reply.getCode();
    String body = new String(WebService.content(reply).readNBytes(WORDS_BYTES), UTF_8);
    if (status / 100 == 2 && !SLACK_REFUSAL.matcher(body).lookingAt()) {
      return Optional.empty();
    }
    String words = "it answers " + status + " " + body;
    if (status == HttpStatus.SC_GONE) {
      return Optional.of(words);
    }
    throw ConnectorException.unavailable(
            "The webhook of connection `" + connection.name() + "` refuses a notice",
            new IOException(words),
            (Clients.isPassingFailure(status) ? "" : "Check its address and its `secret`. ")
                + "Notices wait until it takes them.")
        .retryIn(Clients.pauseAfter(reply, Clients.USUAL_PAUSE));
  }

  private HttpPost request(String id, String body, Instant now) {
    WebhookOptions options = options();
    HttpPost post = new HttpPost(service().address(options.webhook()));
    post.setConfig(REQUESTS);
    post.setEntity(new StringEntity(body, ContentType.APPLICATION_JSON));
    post.setHeader("webhook-id", id);
    post.setHeader("webhook-timestamp", now.getEpochSecond());
    if (options.secret() != null) {
      try {
        post.setHeader(
            "webhook-signature",
            new Webhook(options.secret()).sign(id, now.getEpochSecond(), body));
      } catch (IllegalArgumentException
          | EmptyWebhookSecretException
          | WebhookSigningException unfit) {
        throw ConnectorException.misconfigured(
            "The `secret` of connection `%s` cannot sign. Write whsec_ and then 24 to 64 random bytes in Base64."
                .formatted(connection.name()));
      }
    }
    return post;
  }

  private WebhookOptions options() {
    return connection.resolve().options(WebhookOptions.class);
  }

  private WebService service() {
    return new WebService(connection, "its webhook");
  }
}
