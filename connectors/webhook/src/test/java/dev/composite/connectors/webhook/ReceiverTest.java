package dev.composite.connectors.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.standardwebhooks.Webhook;
import dev.composite.config.connection.NamedConnection;
import dev.composite.config.definition.ConnectionDefinition;
import dev.composite.config.definition.Kind;
import dev.composite.config.definition.Settings;
import dev.composite.config.plan.Target;
import dev.composite.config.value.Json;
import dev.composite.servers.CannedServer;
import dev.composite.spi.ConnectorException;
import dev.composite.spi.Connectors;
import dev.composite.spi.Notice;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ReceiverTest {
  private static final String SECRET =
      "whsec_" + Base64.getEncoder().encodeToString("twenty-four bytes, or more".getBytes(UTF_8));
  private static final Instant NOW = Instant.parse("2026-03-01T09:20:11Z");
  private static final Notice NOTICE =
      new Notice(
          "errors.began",
          NOW.toString(),
          new Notice.Data(
              "sales",
              "sales has errors.",
              "https://tables.example.com/composites/sales",
              List.of(
                  new Notice.ListedError(Map.of("code", "BAD_RECORD"), 2, List.of("<!channel>")))));

  private final CannedServer chat = new CannedServer();

  @AfterEach
  void stop() {
    chat.close();
  }

  @Test
  void jsonHasTheNamesThatProgramsRelyOn() {
    assertThat(receiver(SECRET, WebhookOptions.Style.JSON).format(NOTICE))
        .isEqualTo(
            """
            {"type":"errors.began","timestamp":"2026-03-01T09:20:11Z","data":{"composite":"sales",\
            "message":"sales has errors.","link":"https://tables.example.com/composites/sales",\
            "errors":[{"about":{"code":"BAD_RECORD"},"count":2,"samples":["<!channel>"]}]}}\
            """);
  }

  @Test
  void aChatMessageHasNoMentionAndNoLinkButOurs() {
    assertThat(Json.read(receiver().format(NOTICE), Map.class).get("text"))
        .isEqualTo(
            """
            sales has errors.
            BAD_RECORD: 2
                &lt;!channel&gt;
            <https://tables.example.com/composites/sales>\
            """);
  }

  @Test
  void aNoticeIsSignedWithItsIdAndItsTime() throws Exception {
    assertThat(receiver().send("msg_1", "{}", NOW)).isEmpty();

    CannedServer.Received request = chat.requests.get(0);
    assertThat(request.body()).isEqualTo("{}");
    assertThat(request.header("webhook-id")).isEqualTo("msg_1");
    assertThat(request.header("webhook-timestamp")).isEqualTo("" + NOW.getEpochSecond());
    assertThat(request.header("webhook-signature"))
        .isEqualTo(new Webhook(SECRET).sign("msg_1", NOW.getEpochSecond(), "{}"));
  }

  @Test
  void aRefusalHasTheReceiversWordsAlsoInAReplyOf200() {
    chat.answerWith(403, "action_prohibited");
    assertThat(refusal().quote().orElseThrow().words()).contains("403 action_prohibited");

    chat.answerWith(200, "{\"ok\":false,\"error\":\"not_authed\"}");
    assertThat(refusal().quote().orElseThrow().words()).contains("not_authed");
  }

  @Test
  void oneThatIsGoneHasItsLastWords() {
    chat.answerWith(410, "channel_is_archived");

    assertThat(receiver().send("msg_1", "{}", NOW)).contains("it answers 410 channel_is_archived");
  }

  @Test
  void aCheckFindsAnUnfitSecretAndSendsNothing() {
    receiver().check();

    assertThatThrownBy(receiver("whsec_?", WebhookOptions.Style.JSON)::check)
        .hasMessageContaining("cannot sign");
    assertThat(chat.requests).isEmpty();
  }

  private ConnectorException refusal() {
    return catchThrowableOfType(
        ConnectorException.class, () -> receiver().send("msg_1", "{}", NOW));
  }

  private Receiver receiver() {
    return receiver(SECRET, WebhookOptions.Style.SLACK);
  }

  private Receiver receiver(String secret, WebhookOptions.Style style) {
    Settings settings =
        new Settings(
            new Kind(WebhookOptions.class, "webhook", new Connectors(List.of())),
            Map.of("webhook", chat.address() + "/hook", "secret", secret));
    NamedConnection connection =
        new NamedConnection("chat", new ConnectionDefinition(null, null, settings), "");
    return new Receiver(
        connection, "notices", new Target.Mapping(Map.of(), 0), List.of(), style, true);
  }
}
