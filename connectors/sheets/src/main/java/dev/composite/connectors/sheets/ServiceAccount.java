package dev.composite.connectors.sheets;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.api.client.http.HttpResponseException;
import com.google.api.client.util.Clock;
import com.google.auth.oauth2.AccessToken;
import com.google.auth.oauth2.ServiceAccountCredentials;
import dev.composite.connectors.http.Clients;
import dev.composite.connectors.http.Login;
import dev.composite.connectors.http.WebService;
import dev.composite.spi.ConnectorException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Signs in to Google. */
final class ServiceAccount {
  private static final String SCOPE = "https://www.googleapis.com/auth/spreadsheets";
  private static final String GOOGLE = ".googleapis.com";

  private final WebService service;
  private final Login login;
  private final ServiceAccountCredentials credentials;

  ServiceAccount(WebService service, GoogleOptions options) {
    this.service = service;
    login = Login.of(options);
    ServiceAccountCredentials key = parse(options.google());
    boolean movesLogin =
        options.endpoint() != null
            && String.valueOf(key.getTokenServerUri().getHost()).endsWith(GOOGLE);
    credentials =
        key.toBuilder()
            .setScopes(List.of(SCOPE))
            .setDefaultRetriesEnabled(false)
            .setTokenServerUri(
                movesLogin
                    ? service.address(requireNonNull(options.endpoint()), "token")
                    : key.getTokenServerUri())
            .build();
  }

  /** The address that a spreadsheet is shared with. */
  String email() {
    return credentials.getClientEmail();
  }

  String token() {
    return login.token(this::signIn);
  }

  void forgetToken() {
    login.forgetToken();
  }

  /** The library's message may quote the key. */
  private ServiceAccountCredentials parse(String key) {
    try {
      return ServiceAccountCredentials.fromStream(new ByteArrayInputStream(key.getBytes(UTF_8)));
    } catch (IOException | RuntimeException invalid) {
      throw ConnectorException.unavailable(
          "The `google` of connection `%s` is not a service account's key. Download one as JSON from the Google Cloud console."
              .formatted(service.connection().name()));
    }
  }

  private Login.AccessToken signIn() {
    try {
      AccessToken token = credentials.refreshAccessToken();
      // The library has dated the token by its own clock.
      Instant now = Instant.ofEpochMilli(Clock.SYSTEM.currentTimeMillis());
      return new Login.AccessToken(
          token.getTokenValue(),
          Duration.between(now, requireNonNull(token.getExpirationTime()).toInstant()));
    } catch (IOException failure) {
      if (failure.getCause() instanceof HttpResponseException answer
          && !Clients.isPassingFailure(answer.getStatusCode())) {
        throw login.refused(
            "Google refuses the key of connection `" + service.connection().name() + "`",
            String.valueOf(answer.getContent())
                .replace(requireNonNullElse(credentials.getPrivateKeyId(), "***"), "***"),
            "Check that the key has not been deleted, and that this machine's clock is right.");
      }
      throw service.lost(failure);
    }
  }
}
