package dev.composite.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.oauth2.sdk.util.URLUtils;
import dev.composite.console.access.SignOn;
import dev.composite.host.TestHost;
import dev.composite.store.access.Role;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Signing in where each of the common providers has its own way. */
class ProvidersIT {
  private static final Map<String, Object> VIEWER = Map.of("roles", List.of("viewer"));

  @TempDir private Path folder;
  private FakeProvider provider;
  private TestConsole server;

  @BeforeEach
  void startProvider() throws Exception {
    provider = new FakeProvider();
  }

  @AfterEach
  void stop() {
    provider.close();
    server.close();
  }

  @Test
  void keycloaksRolesAreBelievedOnlyFromAnAccessTokenThatIsValidHere() throws Exception {
    serve(
        "tables.example.com",
        List.of("roles", "resource_access.tables.example.com.roles"),
        Map.of());
    Map<String, Object> idToken = Map.of("aud", "tables.example.com");
    Map<String, Object> good =
        Map.of(
            "aud", "account",
            "azp", "tables.example.com",
            "roles", List.of("editor"),
            "realm_access", Map.of("roles", List.of("editor")),
            "resource_access", Map.of("tables.example.com", Map.of("roles", List.of("operator"))));
    provider.accessToken = provider.sign(good, provider.key);
    assertThat(signIn(idToken)).contains("zoe · operator");

    provider.accessToken = provider.sign(good, FakeProvider.newKey());
    assertThat(signIn(idToken)).contains("has no role here");
    for (Map<String, Object> wrong :
        List.<Map<String, Object>>of(
            Map.of("iss", provider.issuer + "/other"),
            Map.of("azp", "another"),
            Map.of("sub", "bob"),
            Map.of("exp", 1_000))) {
      provider.accessToken = provider.sign(with(good, wrong), provider.key);
      assertThat(signIn(idToken)).as("%s", wrong).contains("has no role here");
    }
  }

  @Test
  void theHighestRoleOfAllClaimsCountsAndARoleTakesSeveralValues() throws Exception {
    serve(
        "composite",
        List.of("groups", "realm_access.roles"),
        Map.of(Role.EDITOR, List.of("cn=admins,dc=example", "finance")));
    assertThat(signIn(Map.of("groups", List.of("cn=admins,dc=example")))).contains("· editor");

    provider.accessToken =
        provider.sign(
            Map.of("azp", "composite", "realm_access", Map.of("roles", List.of("finance"))),
            provider.key);
    assertThat(signIn(Map.of("groups", List.of("viewer")))).contains("· editor");
  }

  @Test
  void googleGivesRolesByAVerifiedAddressOrByTheDomain() throws Exception {
    serve(
        "composite",
        List.of("email", "hd"),
        Map.of(Role.VIEWER, List.of("example.com"), Role.EDITOR, List.of("Zoe@example.com")));

    assertThat(signIn(Map.of("email", "zoe@example.com", "email_verified", true)))
        .contains("· editor");
    assertThat(signIn(Map.of("email", "bob@example.com", "hd", "example.com")))
        .contains("· viewer");
    assertThat(signIn(Map.of("email", "bob@example.com", "email_verified", true)))
        .contains("has no role here");
  }

  @Test
  void anAddressThatIsNotVerifiedGivesNoRole() throws Exception {
    serve("composite", List.of("email"), Map.of(Role.EDITOR, List.of("zoe@example.com")));
    provider.userInfo = Map.of("sub", "zoe", "email", "z@example.org", "email_verified", true);

    assertThat(signIn(Map.of("email", "zoe@example.com", "email_verified", false)))
        .contains("has no role here", "has not verified");
  }

  @Test
  void entraIsAskedForTheGroupsThatItsTokenLeavesOut() throws Exception {
    List<String> groups =
        IntStream.range(0, 25).mapToObj(index -> new UUID(7, index).toString()).toList();
    serve("composite", List.of("groups"), Map.of(Role.OPERATOR, groups));
    Map<String, Object> link =
        Map.of(
            "_claim_names", Map.of("groups", "src1"),
            "_claim_sources", Map.of("src1", Map.of("endpoint", provider.issuer + "/retired")));
    assertThat(signIn(link)).contains("has no role here");

    provider.groups = List.of(groups.get(24));
    assertThat(signIn(link)).contains("· operator");
    assertThat(signIn(Map.of("hasgroups", true))).contains("· operator");

    provider.grantsUserRead = false;
    assertThat(signIn(link)).contains("too many groups", "403", "User.Read");
  }

  /**
   * The provider of the browser's tests would give such a token a lifetime that no reply may have.
   */
  @Test
  void anIdTokenThatHasExpiredOpensNothing() throws Exception {
    serve("composite", List.of("roles"), Map.of());

    assertThat(signIn(with(VIEWER, Map.of("exp", 1_000)))).contains("token is not valid here");
    assertThat(signIn(VIEWER)).contains("· viewer");
  }

  @Test
  void theProvidersErrorIsShownAsText() throws Exception {
    serve("composite", List.of("roles"), Map.of());

    assertThat(answer(VIEWER, "error=access_denied&error_description=Not+%3Cb%3Eassigned"))
        .contains("access_denied", "Not &lt;b&gt;assigned");
    assertThat(answer(VIEWER, "code=stale")).contains("invalid_grant", "Code not valid");
    provider.metadata.put("issuer", provider.issuer + "/");
    assertThat(server.send("GET", "/sign-on", "").body()).contains(provider.issuer + "/");
  }

  @Test
  void anAnswerMustNameTheIssuerIfItsProviderDoesSo() throws Exception {
    serve("composite", List.of("roles"), Map.of());
    assertThat(answer(VIEWER, "code=good&iss=" + provider.issuer + "/other"))
        .contains("is not from");

    provider.metadata.put("authorization_response_iss_parameter_supported", true);
    assertThat(answer(VIEWER, "code=good")).contains("is not from");
    assertThat(answer(VIEWER, "code=good&iss=" + provider.issuer)).contains("· viewer");
  }

  private void serve(String client, List<String> roleClaims, Map<Role, List<String>> values)
      throws IOException {
    SignOn signOn =
        new SignOn(
            provider.issuer,
            client,
            "",
            "profile email",
            roleClaims,
            values,
            () -> server.address());
    server = new TestConsole(TestHost.withoutJobs(folder), false, signOn);
  }

  private String signIn(Map<String, Object> claims) throws JOSEException {
    return answer(claims, "code=good");
  }

  /** The page on which a browser ends that comes back from the provider with these parameters. */
  private String answer(Map<String, Object> claims, String parameters) throws JOSEException {
    HttpResponse<String> left = server.send("GET", "/sign-on", "");
    Map<String, List<String>> asked =
        URLUtils.parseParameters(
            URI.create(left.headers().firstValue("Location").orElseThrow()).getRawQuery());
    Map<String, Object> usual = Map.of("aud", "composite", "nonce", asked.get("nonce").get(0));
    provider.idToken = provider.sign(with(usual, claims), provider.key);
    String callback = "/signed-on?state=" + asked.get("state").get(0) + "&" + parameters;
    HttpResponse<String> back = server.send("GET", callback, "", "Cookie", lastCookie(left));
    return back.statusCode() == 303
        ? server.send("GET", "/", "", "Cookie", lastCookie(back)).body()
        : back.body();
  }

  private static String lastCookie(HttpResponse<String> reply) {
    List<String> cookies = reply.headers().allValues("Set-Cookie");
    return cookies.get(cookies.size() - 1).replaceFirst(";.*", "");
  }

  private static Map<String, Object> with(Map<String, Object> claims, Map<String, Object> others) {
    Map<String, Object> all = new HashMap<>(claims);
    all.putAll(others);
    return all;
  }
}
