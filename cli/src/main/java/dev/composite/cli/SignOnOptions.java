package dev.composite.cli;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.composite.console.access.SignOn;
import dev.composite.host.failure.Refusal;
import dev.composite.store.access.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that let people sign in through an OpenID Connect provider. */
final class SignOnOptions {
  @Option(
      names = "--oidc",
      paramLabel = "ISSUER",
      description = "Lets people sign in through this OpenID Connect provider.")
  private @Nullable String issuer;

  @Option(
      names = "--oidc-client",
      paramLabel = "ID",
      description =
          "The console's client id there. Its secret is COMPOSITE_OIDC_SECRET. Default: composite.")
  private String client = "composite";

  @Option(
      names = "--oidc-scopes",
      paramLabel = "SCOPES",
      description = "Those to ask for besides openid. Default: 'profile email'.")
  private String scopes = "profile email";

  @Option(
      names = "--oidc-claim",
      paramLabel = "NAME",
      description =
          "A claim that gives a person's role. It may be repeated. Default: roles and"
              + " resource_access.CLIENT.roles.")
  private List<String> claims = new ArrayList<>();

  @Option(
      names = "--oidc-role",
      paramLabel = "ROLE=VALUE",
      description =
          "A claim's value that gives a role. It may be repeated. Default: the role's name.")
  private List<String> grants = new ArrayList<>();

  /** Null without {@code --oidc}. The supplier gives the console's address. */
  @Nullable SignOn signOn(Supplier<String> address) {
    if (issuer == null) {
      return null;
    }
    if (!issuer.matches("https://\\S+|http://(127\\.0\\.0\\.1|localhost)(:\\d+)?(/\\S*)?")
        || client.isBlank()) {
      throw Refusal.badInput(
          "--oidc must be the issuer's https:// URL, and --oidc-client must not be empty.");
    }
    Map<Role, List<String>> values =
        grants.stream()
            .collect(
                groupingBy(
                    SignOnOptions::roleOf, mapping(grant -> grant.split("=", 2)[1], toList())));
    String secret = System.getenv().getOrDefault("COMPOSITE_OIDC_SECRET", "");
    List<String> roleClaims =
        claims.isEmpty() ? List.of("roles", "resource_access." + client + ".roles") : claims;
    return new SignOn(issuer, client, secret, scopes, roleClaims, values, address);
  }

  private static Role roleOf(String grant) {
    for (Role role : Role.values()) {
      if (grant.matches(role.label() + "=.+")) {
        return role;
      }
    }
    throw Refusal.badInput(
        "--oidc-role must name viewer, operator or editor, and a value, as in"
            + " editor=finance-admins.");
  }
}
