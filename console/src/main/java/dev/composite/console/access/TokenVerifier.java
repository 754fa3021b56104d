package dev.composite.console.access;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.jwk.source.JWKSourceBuilder;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.proc.DefaultJOSEObjectTypeVerifier;
import com.nimbusds.jose.proc.JWSKeySelector;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jose.util.DefaultResourceRetriever;
import com.nimbusds.jwt.JWT;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.proc.DefaultJWTClaimsVerifier;
import com.nimbusds.jwt.proc.DefaultJWTProcessor;
import com.nimbusds.oauth2.sdk.id.ClientID;
import com.nimbusds.oauth2.sdk.id.Issuer;
import com.nimbusds.oauth2.sdk.token.AccessToken;
import com.nimbusds.openid.connect.sdk.Nonce;
import com.nimbusds.openid.connect.sdk.claims.IDTokenClaimsSet;
import com.nimbusds.openid.connect.sdk.op.OIDCProviderMetadata;
import com.nimbusds.openid.connect.sdk.validators.IDTokenValidator;
import java.io.IOException;
import java.text.ParseException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Verifies a provider's tokens. Only a public key of its own can vouch for one. */
final class TokenVerifier {
  private final Issuer issuer;
  private final String client;
  private final JWSKeySelector<SecurityContext> keys;

  TokenVerifier(OIDCProviderMetadata metadata, String client) throws IOException {
    issuer = metadata.getIssuer();
    this.client = client;
    int patience = BackChannel.PATIENCE_MILLISECONDS;
    JWKSourceBuilder<SecurityContext> source =
        JWKSourceBuilder.create(
            metadata.getJWKSetURI().toURL(), new DefaultResourceRetriever(patience, patience));
    keys =
        new JWSVerificationKeySelector<>(
            Set.<JWSAlgorithm>copyOf(JWSAlgorithm.Family.SIGNATURE),
            source.refreshAheadCache(false).build());
  }

  IDTokenClaimsSet ofIdToken(JWT token, Nonce nonce) throws BadJOSEException, JOSEException {
    return new IDTokenValidator(issuer, new ClientID(client), keys, null).validate(token, nonce);
  }

  /**
   * The claims of an access token that the provider has signed for this person and this client, as
   * Keycloak does. Any other has none: most providers' access tokens are opaque to their clients.
   */
  Map<String, Object> ofAccessToken(AccessToken token, String subject) throws JOSEException {
    DefaultJWTProcessor<SecurityContext> processor = new DefaultJWTProcessor<>();
    processor.setJWSKeySelector(keys);
    processor.setJWSTypeVerifier(
        new DefaultJOSEObjectTypeVerifier<>(
            JOSEObjectType.JWT, new JOSEObjectType("at+jwt"), null));
    processor.setJWTClaimsSetVerifier(
        new DefaultJWTClaimsVerifier<>(
            new JWTClaimsSet.Builder().issuer(issuer.getValue()).subject(subject).build(),
            Set.of("exp")));
    try {
      return thatApplyHere(processor.process(token.getValue(), null));
    } catch (ParseException | BadJOSEException notForUs) {
      return Map.of();
    }
  }

  private Map<String, Object> thatApplyHere(JWTClaimsSet verified) {
    Map<String, Object> claims = new HashMap<>(verified.getClaims());
    if (verified.getAudience().contains(client)) {
      return claims;
    }
    // Plain `roles` are a person's roles in the token's audience, which is another application.
    claims.remove("roles");
    boolean wasIssuedToUs = client.equals(claims.getOrDefault("azp", claims.get("client_id")));
    return wasIssuedToUs ? claims : Map.of();
  }
}
