package dev.composite.connectors.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.standardwebhooks.Webhook;
import com.standardwebhooks.exceptions.EmptyWebhookSecretException;
import com.standardwebhooks.exceptions.WebhookSigningException;
import dev.composite.config.connection.NamedConnection;
import dev.composite.config.value.Keys;
import dev.composite.connectors.http.Clients;
import dev.composite.connectors.http.WebService;
import dev.composite.spi.ConnectorException;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.hc.client5.http.classic.methods.HttpPost;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.HttpStatus;
import org.apache.hc.core5.http.io.entity.StringEntity;

/** Posts to a webhook, as Standard Webhooks prescribe. */
final class Receiver {
  private static final RequestConfig REQUESTS = WebService.within(Duration.ofSeconds(20));

  private static final int WORDS_BYTES = 300;

  /** Slack's Web API, and its workflows, say so in a reply of 200. */
  private static final Pattern SLACK_REFUSAL = Pattern.compile("\\s*\\{\\s*\"ok\"\\s*:\\s*false");

  private final WebService service;
  private final WebhookOptions options;

  Receiver(NamedConnection connection) {
    service = new WebService(connection, "its webhook");
    options = connection.resolve().options(WebhookOptions.class);
  }

  /** Throws if the address or the secret cannot be used. */
  void check() {
    request("msg_check", "");
  }

  /** Tells one address from another, and does not give it away. */
  String fingerprint() {
    return Keys.sha256(options.webhook());
  }

  /** Throws unless it has taken the notice, or is gone for good. Then it returns its last words. */
  Optional<String> post(Post post) {
    try {
      return service.exchange(request(post.id(), post.body()), this::read);
    } catch (IOException failure) {
      throw service.lost(failure);
    }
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
            "The webhook of connection `" + service.connection().name() + "` refuses a notice",
            new IOException(words),
            (Clients.isPassingFailure(status) ? "" : "Check its address and its `secret`. ")
                + "Notices wait until it takes them.")
        .retryIn(Clients.pauseAfter(reply, Clients.USUAL_PAUSE));
  }

  private HttpPost request(String id, String body) {
    long now = Instant.now().getEpochSecond();
    HttpPost post = new HttpPost(service.address(options.webhook()));
    post.setConfig(REQUESTS);
    post.setEntity(new StringEntity(body, ContentType.APPLICATION_JSON));
    post.setHeader("webhook-id", id);
    post.setHeader("webhook-timestamp", now);
    if (options.secret() != null) {
      try {
        post.setHeader("webhook-signature", new Webhook(options.secret()).sign(id, now, body));
      } catch (IllegalArgumentException
          | EmptyWebhookSecretException
          | WebhookSigningException unfit) {
        throw ConnectorException.misconfigured(
            "The `secret` of connection `%s` cannot sign. Write whsec_ and then 24 to 64 random bytes in Base64."
                .formatted(service.connection().name()));
      }
    }
    return post;
  }
}
