package dev.composite.connectors.webhook;

import com.standardwebhooks.Webhook;
import com.standardwebhooks.exceptions.EmptyWebhookSecretException;
import com.standardwebhooks.exceptions.WebhookSigningException;
import dev.composite.config.connection.NamedConnection;
import dev.composite.connectors.http.WebService;
import dev.composite.spi.ConnectorException;
import java.time.Duration;
import java.time.Instant;
import org.apache.hc.client5.http.classic.methods.HttpPost;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.io.entity.StringEntity;

/** Posts to a webhook, as Standard Webhooks prescribe. */
final class Receiver {
  private static final RequestConfig REQUESTS = WebService.within(Duration.ofSeconds(20));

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

  void post(Post post) {
    int status = service.call(request(post.id(), post.body()), HttpResponse::getCode);
    if (status / 100 != 2) {
      throw ConnectorException.unavailable(
          "The webhook of connection `%s` answers %s. Check its address and its `secret`. Notices wait until it takes them."
              .formatted(service.connection().name(), status));
    }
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
