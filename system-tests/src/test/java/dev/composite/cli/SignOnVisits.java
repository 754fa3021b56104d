package dev.composite.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.options.RequestOptions;
import com.nimbusds.oauth2.sdk.TokenRequest;
import dev.composite.servers.Loopback;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import no.nav.security.mock.oauth2.MockOAuth2Server;
import no.nav.security.mock.oauth2.token.DefaultOAuth2TokenCallback;
import no.nav.security.mock.oauth2.token.OAuth2TokenCallback;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The provider speaks the whole protocol, and can be told what to put in a token. */
abstract class SignOnVisits {
  private static final MockOAuth2Server PROVIDER = new MockOAuth2Server();

  @TempDir private static Path folder;
  private static Server server;
  private static Shell shell;

  @BeforeAll
  static void start() throws Exception {
    PROVIDER.start(InetAddress.getLoopbackAddress(), 0);
    shell = new Shell(folder);
    shell.write("a.csv", "id,k\n1,x\n2,x\n3,x\n4,x\n");
    shell.write("b.csv", "id,k\n1,x\n2,x\n3,x\n");
    shell.write(
        "t.yaml",
        "id: t\n"
            + "sources: [{alias: a, file: a.csv}, {alias: b, file: b.csv}]\n"
            + "join: {type: inner, match: [{fields: [a.k, b.k]}]}\n"
            + "columns: [{name: id, from: a.id}]\n"
            + "gate: {fanoutHaltThreshold: 1.1}\n");
    String issuer = "http://" + Loopback.ADDRESS + ":" + PROVIDER.baseUrl().port() + "/company";
    server =
        new Server(
            "serve",
            folder,
            "--oidc",
            issuer,
            "--oidc-claim",
            "access.groups",
            "--oidc-role",
            "operator=on-call");
    server.run.await(() -> shell.activity().get("status").asText(), "PENDING_FANOUT_REVIEW");
  }

  @AfterAll
  static void stop() {
    server.close();
    PROVIDER.shutdown();
  }

  @Test
  void aPersonGetsHerRoleAndHerNameIsOnHerDecision() throws Exception {
    try (Visit visit = signIn(Map.of())) {
      visit.press("Approve");
      visit.expect("#head .status").hasText("Up to date");
      assertThat(shell.activity().toString()).contains("\"Zoë Ng\"");
      visit.follow("Columns");
      visit.expect("#save").hasCount(0);
    }
    assertThat(server.get("/composites/t/rows").get("total").asInt()).isEqualTo(12);
  }

  @ParameterizedTest
  @CsvSource({"zoe, true", "someone-else, false"})
  void claimsThatTheIdTokenLacksAreAskedFor(String described, boolean getsIn) {
    // The provider makes the ID token first. Its UserInfo repeats the access token.
    Iterator<Map<String, Object>> ofEachToken =
        List.<Map<String, Object>>of(
                Map.of(), Map.of("sub", described, "access", Map.of("groups", List.of("viewer"))))
            .iterator();
    OAuth2TokenCallback tokens =
        new DefaultOAuth2TokenCallback("company", "zoe") {
          @Override
          public Map<String, Object> addClaims(TokenRequest request) {
            return ofEachToken.next();
          }
        };
    try (Visit visit = signIn(tokens)) {
      if (getsIn) {
        visit.expect("#head .status").isVisible();
      } else {
        visit.expect("main .notice.bad").containsText("has no role here");
        checkIsOut(visit);
      }
    }
  }

  static Stream<Map<String, Object>> wrongClaims() {
    return Stream.of(
        Map.of("iss", "http://127.0.0.1:1/other"),
        Map.of("aud", List.of("another-client")),
        Map.of("nonce", "another"),
        Map.of("access", Map.of("groups", List.of("operator", "sales"))));
  }

  @ParameterizedTest
  @MethodSource("wrongClaims")
  void aTokenThatIsWrongOpensNothing(Map<String, Object> wrong) {
    try (Visit visit = signIn(wrong)) {
      visit
          .expect("main .notice.bad")
          .containsText(
              wrong.containsKey("access") ? "has no role here" : "token is not valid here");
      checkIsOut(visit);
    }
  }

  @Test
  void anAnswerToAnotherAttemptOpensNothing() {
    try (Visit visit = new Visit()) {
      RequestOptions oneStep = RequestOptions.create().setMaxRedirects(0);
      String provider =
          visit
              .page
              .request()
              .get(server.address() + "/sign-on", oneStep)
              .headers()
              .get("location");
      assertThat(provider).contains("code_challenge_method=S256");
      String answer = visit.page.request().get(provider, oneStep).headers().get("location");
      visit.page.navigate(answer.replaceFirst("state=\\w+", "state=another"));
      visit.expect("main .notice.bad").containsText("belongs to another sign-in");
      visit.page.navigate(answer);
      visit.expect("main .notice.bad").containsText("did not begin in this browser");
      checkIsOut(visit);
    }
  }

  private static Visit signIn(Map<String, Object> otherwise) {
    Map<String, Object> claims =
        new HashMap<>(
            Map.of("name", "Zoë Ng", "access", Map.of("groups", List.of("viewer", "on-call"))));
    claims.putAll(otherwise);
    return signIn(new DefaultOAuth2TokenCallback("company", "zoe", "JWT", null, claims, 3_600));
  }

  private static Visit signIn(OAuth2TokenCallback tokens) {
    PROVIDER.enqueueCallback(tokens);
    Visit visit = new Visit();
    visit.page.navigate(server.address() + "/composites/t/reviews/1");
    visit.follow("Sign in with your organisation");
    return visit;
  }

  private static void checkIsOut(Visit visit) {
    visit.page.navigate(server.address() + "/composites/t");
    visit.expect("#sign-in").isVisible();
  }
}
