package dev.composite.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.composite.console.access.SignOn;
import dev.composite.store.access.Role;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class SignOnOptionsTest {
  private static final String ISSUER = "--oidc=https://id.example.com";

  @Test
  void theUsualClaimsNameTheClient() {
    assertThat(parse(ISSUER, "--oidc-client", "tables.example.com").roleClaims())
        .containsExactly("roles", "resource_access.tables.example.com.roles");
  }

  @Test
  void claimsAndValuesMayBeRepeatedAndAValueMayHaveEqualsSigns() {
    SignOn signOn =
        parse(
            ISSUER,
            "--oidc-claim=groups",
            "--oidc-claim=realm_access.roles",
            "--oidc-role=editor=cn=admins,dc=example",
            "--oidc-role=editor=finance");

    assertThat(signOn.roleClaims()).containsExactly("groups", "realm_access.roles");
    assertThat(signOn.values())
        .isEqualTo(Map.of(Role.EDITOR, List.of("cn=admins,dc=example", "finance")));
  }

  @Test
  void anIssuerOnAnotherMachineNeedsHttps() {
    assertThatThrownBy(() -> parse("--oidc=http://id.example.com"))
        .hasMessageContaining("https://");
  }

  private static SignOn parse(String... flags) {
    return CommandLine.populateCommand(new SignOnOptions(), flags).signOn(() -> "");
  }
}
