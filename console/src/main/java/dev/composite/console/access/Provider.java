package dev.composite.console.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.oauth2.sdk.AuthorizationCode;
import com.nimbusds.oauth2.sdk.AuthorizationCodeGrant;
import com.nimbusds.oauth2.sdk.ErrorObject;
import com.nimbusds.oauth2.sdk.GeneralException;
import com.nimbusds.oauth2.sdk.ParseException;
import com.nimbusds.oauth2.sdk.ResponseType;
import com.nimbusds.oauth2.sdk.Scope;
import com.nimbusds.oauth2.sdk.TokenResponse;
import com.nimbusds.oauth2.sdk.id.ClientID;
import com.nimbusds.oauth2.sdk.id.State;
import com.nimbusds.oauth2.sdk.pkce.CodeChallengeMethod;
import com.nimbusds.oauth2.sdk.pkce.CodeVerifier;
import com.nimbusds.openid.connect.sdk.AuthenticationRequest;
import com.nimbusds.openid.connect.sdk.Nonce;
import com.nimbusds.openid.connect.sdk.claims.IDTokenClaimsSet;
import com.nimbusds.openid.connect.sdk.op.OIDCProviderMetadata;
import com.nimbusds.openid.connect.sdk.token.OIDCTokens;
import dev.composite.config.value.Texts;
import dev.composite.host.failure.Refusal;
import dev.composite.store.access.Role;
import dev.composite.store.access.Tokens;
import java.io.IOException;
import java.net.URI;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An OpenID Connect provider, asked by the code flow with PKCE. Whatever keeps a person out is a
 * {@link Refusal}.
 */
public record Provider(SignOn signOn) {
  private static final int SHOWN_CHARACTERS = 500;

  /**
   * One try at signing in. It is kept in the browser that began it, and so ties the answer to that
   * browser.
   */
  public record Attempt(String state, String nonce, String verifier, String next) {
    public static Attempt to(String next) {
      return new Attempt(Tokens.newSecret(), Tokens.newSecret(), Tokens.newSecret(), next);
    }

    public static Optional<Attempt> parse(@Nullable String cookie) {
      if (cookie == null || !cookie.matches("([0-9a-f]{64}\\.){3}([0-9a-f]{2})*")) {
        return Optional.empty();
      }
      String[] parts = cookie.split("\\.", -1);
      String next = new String(HexFormat.of().parseHex(parts[3]), UTF_8);
      return Optional.of(new Attempt(parts[0], parts[1], parts[2], next));
    }

    public String cookie() {
      return String.join(
          ".", state, nonce, verifier, HexFormat.of().formatHex(next.getBytes(UTF_8)));
    }
  }

  /** What a browser comes back with. What it lacks is nothing. */
  public record Callback(
      String state, String issuer, String code, String error, String description) {}

  public record Person(String name, Role role) {}

  /** Where the browser is sent. */
  public URI begin(Attempt attempt) {
    Scope scope = Scope.parse("openid " + signOn.scopes());
    ClientID client = new ClientID(signOn.client());
    return new AuthenticationRequest.Builder(ResponseType.CODE, scope, client, callback())
        .endpointURI(discover().metadata().getAuthorizationEndpointURI())
        .state(new State(attempt.state()))
        .nonce(new Nonce(attempt.nonce()))
        .codeChallenge(new CodeVerifier(attempt.verifier()), CodeChallengeMethod.S256)
        .build()
        .toURI();
  }

  public Person finish(Attempt attempt, Callback answer) {
    if (!answer.state().equals(attempt.state())) {
      throw refusal("This answer belongs to another sign-in. Try again.");
    }
    BackChannel provider = discover();
    checkIssuer(answer, provider.metadata());
    if (!answer.error().isBlank()) {
      throw refusal(
          "Your organisation has not signed you in (%s)."
              .formatted(describe(answer.error(), answer.description())));
    }
    if (answer.code().isBlank()) {
      throw refusal("Your organisation has not signed you in. Try again.");
    }
    try {
      return identify(provider, redeem(provider, attempt, answer.code()), attempt);
    } catch (BadJOSEException invalid) {
      throw refusal("The provider's token is not valid here: " + invalid.getMessage() + ".");
    } catch (IOException | GeneralException | JOSEException failure) {
      throw unreachable(failure);
    }
  }

  /** As RFC 9207 has it, an answer must name its issuer if the provider says that it does. */
  private void checkIssuer(Callback answer, OIDCProviderMetadata metadata) {
    boolean mustFit =
        !answer.issuer().isEmpty() || metadata.supportsAuthorizationResponseIssuerParam();
    // Some providers leave it out of their errors, by which no one gets in.
    boolean isBareError = answer.issuer().isEmpty() && !answer.error().isBlank();
    if (mustFit && !isBareError && !answer.issuer().equals(signOn.issuer())) {
      throw refusal("This answer is not from " + signOn.issuer() + ". Try again.");
    }
  }

  private OIDCTokens redeem(BackChannel provider, Attempt attempt, String code)
      throws IOException, GeneralException {
    CodeVerifier verifier = new CodeVerifier(attempt.verifier());
    TokenResponse response =
        provider.redeem(
            new AuthorizationCodeGrant(new AuthorizationCode(code), callback(), verifier));
    if (!response.indicatesSuccess()) {
      ErrorObject error = response.toErrorResponse().getErrorObject();
      String cause =
          describe(
              requireNonNullElse(error.getCode(), "status " + error.getHTTPStatusCode()),
              requireNonNullElse(error.getDescription(), ""));
      throw refusal(
          "The provider gives no token (%s). Try again; if that lasts, check --oidc-client and COMPOSITE_OIDC_SECRET."
              .formatted(cause));
    }
    return Optional.of(response.toSuccessResponse().getTokens().toOIDCTokens())
        .filter(tokens -> tokens.getIDToken() != null)
        .orElseThrow(() -> refusal("The provider gives no ID token."));
  }

  private Person identify(BackChannel provider, OIDCTokens tokens, Attempt attempt)
      throws IOException, GeneralException, BadJOSEException, JOSEException {
    TokenVerifier verifier = new TokenVerifier(provider.metadata(), signOn.client());
    IDTokenClaimsSet idToken = verifier.ofIdToken(tokens.getIDToken(), new Nonce(attempt.nonce()));
    String subject = idToken.getSubject().getValue();
    Claims claims = new Claims(signOn);
    claims.add(idToken.toJWTClaimsSet().getClaims());
    claims.add(verifier.ofAccessToken(tokens.getAccessToken(), subject));
    if (claims.role().isEmpty() || !claims.has("name")) {
      claims.add(provider.userInfo(tokens.getAccessToken(), subject));
    }
    String name = claims.name();
    if (claims.lacksGroups()) {
      claims.add(Map.of(Claims.GROUPS, groups(provider, tokens, name)));
    }
    Role role =
        claims.role().orElseThrow(() -> refusal(name + " has no role here. " + claims.whyNoRole()));
    return new Person(name, role);
  }

  /** Those that give a role, and that the person is in. */
  private List<String> groups(BackChannel provider, OIDCTokens tokens, String name) {
    try {
      return provider.memberships(
          tokens.getAccessToken(),
          signOn.values().values().stream().flatMap(List::stream).distinct().toList());
    } catch (IOException | GeneralException failure) {
      throw refusal(
          ("%s is in too many groups for a token, and they cannot be looked up (%s). Add User.Read"
                  + " to --oidc-scopes, or have the provider send only the groups that are assigned"
                  + " to the application.")
              .formatted(name, causeOf(failure)));
    }
  }

  /**
   * It is asked each time, so that the console starts, and tokens work, while the provider is down.
   */
  private BackChannel discover() {
    try {
      return BackChannel.discover(signOn);
    } catch (IOException | GeneralException failure) {
      throw unreachable(failure);
    }
  }

  private URI callback() {
    return URI.create(signOn.address().get().replaceFirst("/+$", "") + "/signed-on");
  }

  private Refusal unreachable(Exception failure) {
    // What could not be parsed may be quoted in its failure, and may hold a token.
    boolean mayQuote = failure instanceof ParseException;
    return Refusal.failed(
        "The provider does not answer as %s%s. Try again; if that lasts, check --oidc."
            .formatted(signOn.issuer(), mayQuote ? "" : " (" + causeOf(failure) + ")"));
  }

  private static String causeOf(Exception failure) {
    return Texts.excerpt(String.valueOf(failure.getMessage()), SHOWN_CHARACTERS);
  }

  private static String describe(String error, String description) {
    return Texts.excerpt(
        description.isBlank() ? error : error + ": " + description, SHOWN_CHARACTERS);
  }

  private static Refusal refusal(String reason) {
    return new Refusal(Refusal.Reason.UNAUTHENTICATED, reason);
  }
}
