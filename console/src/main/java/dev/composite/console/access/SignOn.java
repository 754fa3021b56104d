package dev.composite.console.access;

import dev.composite.store.access.Role;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * How people sign in through an OpenID Connect provider.
 *
 * @param secret nothing for a public client
 * @param scopes besides {@code openid}, between spaces
 * @param roleClaims the claims whose values give roles; a dot reaches into an object
 * @param values for each role, the values that give it, where that is not the role's own name
 * @param address the console's, as people's browsers reach it
 */
public record SignOn(
    String issuer,
    String client,
    String secret,
    String scopes,
    List<String> roleClaims,
    Map<Role, List<String>> values,
    Supplier<String> address) {
  /** Says nothing, as it holds a secret. */
  @Override
  public String toString() {
    return "SignOn";
  }

  List<String> valuesOf(Role role) {
    return values.getOrDefault(role, List.of(role.label()));
  }
}
