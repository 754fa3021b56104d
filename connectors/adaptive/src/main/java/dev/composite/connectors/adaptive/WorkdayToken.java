package dev.composite.connectors.adaptive;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.composite.connectors.http.Login;
import dev.composite.connectors.http.WebService;
import java.io.IOException;
import java.time.Duration;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpStatus;
import org.apache.hc.core5.http.io.support.ClassicRequestBuilder;

/** Gets Adaptive's token for a user who is synchronized from Workday. It takes two calls. */
record WorkdayToken(WebService workday, AdaptiveOptions options, Login login) {
  private static final long USUAL_MINUTES = 5;

  Login.AccessToken fetch() {
    JsonNode grant =
        call(
            ClassicRequestBuilder.post(workday.address(requireNonNull(options.oauthUrl())))
                .addParameter("grant_type", "refresh_token")
                .addParameter("refresh_token", options.refreshToken())
                .addParameter("client_id", options.clientId())
                .addParameter("client_secret", options.clientSecret()),
            "/access_token");
    JsonNode session =
        call(
            ClassicRequestBuilder.get(workday.address(requireNonNull(options.exchangeUrl())))
                .setHeader(
                    HttpHeaders.AUTHORIZATION, "Bearer " + grant.path("access_token").asText()),
            "/data/0/publicAPIToken");
    Duration lasts = Duration.ofMinutes(session.at("/data/0/sessionTimeout").asLong(USUAL_MINUTES));
    return new Login.AccessToken(session.at("/data/0/publicAPIToken").asText(), lasts);
  }

  /** Its words are not shown, as they may repeat a token that no redaction knows. */
  private JsonNode call(ClassicRequestBuilder request, String expected) {
    return workday.call(
        request.build(),
        reply -> {
          if (reply.getCode() != HttpStatus.SC_OK) {
            throw login.refused(
                "Workday refuses the login of connection `" + workday.connection().name() + "`",
                "it answers " + reply.getCode(),
                "Check its two addresses, its client and its refresh token.");
          }
          JsonNode json = WebService.json(reply);
          if (json.at(expected).asText().isEmpty()) {
            throw new IOException("its answer has no token");
          }
          return json;
        });
  }
}
