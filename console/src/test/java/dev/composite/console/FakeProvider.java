package dev.composite.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.JWSObject;
import com.nimbusds.jose.Payload;
import com.nimbusds.jose.crypto.ECDSASigner;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.ECKey;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.gen.ECKeyGenerator;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.composite.config.value.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The back channel of an OpenID Connect provider, with Microsoft Graph's check of groups. */
final class FakeProvider implements AutoCloseable {
  private static final int MOST_GROUPS_ASKED = 20;

  final String issuer;
  final ECKey key = newKey();
  final Map<String, Object> metadata = new ConcurrentHashMap<>();
  volatile String idToken = "";
  volatile String accessToken = "opaque";
  volatile Map<String, Object> userInfo = Map.of("sub", "zoe");
  volatile List<String> groups = List.of();
  volatile boolean grantsUserRead = true;

  private final HttpServer server;

  FakeProvider() throws IOException, JOSEException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    issuer = "http://127.0.0.1:" + server.getAddress().getPort();
    metadata.putAll(
        Map.of(
            "issuer", issuer,
            "authorization_endpoint", issuer + "/authorize",
            "token_endpoint", issuer + "/token",
            "userinfo_endpoint", issuer + "/oidc/userinfo",
            "jwks_uri", issuer + "/keys",
            "subject_types_supported", List.of("public")));
    server.createContext("/.well-known/openid-configuration", call -> reply(call, 200, metadata));
    server.createContext("/keys", call -> reply(call, 200, new JWKSet(key).toJSONObject()));
    server.createContext("/oidc/userinfo", call -> reply(call, 200, userInfo));
    server.createContext("/token", this::redeem);
    server.createContext("/v1.0/me/checkMemberGroups", this::checkGroups);
    server.start();
  }

  static ECKey newKey() throws JOSEException {
    return new ECKeyGenerator(Curve.P_256).generate();
  }

  /** A token about zoe that is good for an hour, unless the claims say otherwise. */
  String sign(Map<String, Object> claims, ECKey signer) throws JOSEException {
    long now = Instant.now().getEpochSecond();
    Map<String, Object> all =
        new HashMap<>(Map.of("iss", issuer, "sub", "zoe", "iat", now, "exp", now + 3_600));
    all.putAll(claims);
    JWSObject token = new JWSObject(new JWSHeader(JWSAlgorithm.ES256), new Payload(all));
    token.sign(new ECDSASigner(signer));
    return token.serialize();
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void redeem(HttpExchange call) throws IOException {
    String form = new String(call.getRequestBody().readAllBytes(), UTF_8);
    if (form.contains("code=good")) {
      reply(
          call,
          200,
          Map.of("token_type", "Bearer", "access_token", accessToken, "id_token", idToken));
    } else {
      reply(call, 400, Map.of("error", "invalid_grant", "error_description", "Code not valid"));
    }
  }

  private void checkGroups(HttpExchange call) throws IOException {
    List<String> asked = new ArrayList<>();
    Json.read(new String(call.getRequestBody().readAllBytes(), UTF_8), JsonNode.class)
        .path("groupIds")
        .forEach(id -> asked.add(id.asText()));
    if (!("Bearer " + accessToken).equals(call.getRequestHeaders().getFirst("Authorization"))) {
      reply(call, 401, Map.of("error", Map.of("code", "InvalidAuthenticationToken")));
    } else if (!grantsUserRead) {
      reply(call, 403, Map.of("error", Map.of("code", "Authorization_RequestDenied")));
    } else if (asked.size() > MOST_GROUPS_ASKED
        || !asked.stream().allMatch(id -> id.matches("\\p{XDigit}{8}(-\\p{XDigit}{4,12}){4}"))) {
      reply(call, 400, Map.of("error", Map.of("code", "Request_BadRequest")));
    } else {
      reply(call, 200, Map.of("value", asked.stream().filter(groups::contains).toList()));
    }
  }

  private static void reply(HttpExchange call, int status, Object json) throws IOException {
    try (call) {
      byte[] body = Json.write(json).getBytes(UTF_8);
      call.getResponseHeaders().add("Content-Type", "application/json");
      call.sendResponseHeaders(status, body.length);
      call.getResponseBody().write(body);
    }
  }
}
