package dev.composite.console.access;

import dev.composite.store.access.Role;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a provider has vouched for about one person. Its statements are kept apart, so that the
 * verification of an address in one cannot count for the address in another.
 */
final class Claims {
  static final String GROUPS = "groups";

  private static final String EMAIL = "email";
  private static final List<String> NAMES = List.of("name", EMAIL, "preferred_username", "sub");

  private final SignOn signOn;
  private final List<Map<String, Object>> statements = new ArrayList<>();

  Claims(SignOn signOn) {
    this.signOn = signOn;
  }

  void add(Map<String, Object> statement) {
    statements.add(statement);
  }

  boolean has(String claim) {
    return values(claim).findAny().isPresent();
  }

  String name() {
    return NAMES.stream().flatMap(this::values).findFirst().orElseThrow();
  }

  /** The highest that any claim gives. */
  Optional<Role> role() {
    return Stream.of(Role.values())
        .filter(role -> signOn.roleClaims().stream().anyMatch(claim -> gives(claim, role)))
        .max(Comparator.naturalOrder());
  }

  /** Entra ID leaves a long list of groups out of its token, and says so in one of two ways. */
  boolean lacksGroups() {
    return signOn.roleClaims().contains(GROUPS)
        && (has("_claim_names." + GROUPS) || values("hasgroups").anyMatch("true"::equals));
  }

  String whyNoRole() {
    if (signOn.roleClaims().contains(EMAIL)
        && !values(EMAIL).allMatch(verifiedAddresses()::contains)) {
      return "The provider has not verified the e-mail address.";
    }
    return "Ask to be given one, by your claim `%s`."
        .formatted(String.join("` or `", signOn.roleClaims()));
  }

  private boolean gives(String claim, Role role) {
    List<String> wanted = signOn.valuesOf(role);
    return claim.equals(EMAIL)
        ? verifiedAddresses().stream().anyMatch(own -> isAmong(own, wanted))
        : values(claim).anyMatch(wanted::contains);
  }

  /** Letter case counts outside ASCII, where two letters may share a capital. */
  private static boolean isAmong(String address, List<String> wanted) {
    boolean isAscii = address.chars().allMatch(letter -> letter < 0x80);
    return wanted.stream().anyMatch(isAscii ? address::equalsIgnoreCase : address::equals);
  }

  /** Entra ID has its own name for the verification. */
  private List<String> verifiedAddresses() {
    return statements.stream()
        .filter(
            statement ->
                Stream.of("email_verified", "xms_edov")
                    .flatMap(flag -> valuesAt(flag, statement))
                    .anyMatch("true"::equals))
        .flatMap(statement -> valuesAt(EMAIL, statement))
        .toList();
  }

  private Stream<String> values(String claim) {
    return statements.stream().flatMap(statement -> valuesAt(claim, statement));
  }

  /** A name on the path may itself have dots, as a URL or a client's id does. */
  private static Stream<String> valuesAt(String path, @Nullable Object within) {
    if (!(within instanceof Map<?, ?> object)) {
      return Stream.empty();
    }
    Object claim = object.get(path);
    if (claim != null) {
      return (claim instanceof List<?> list ? list : List.of(claim)).stream().map(String::valueOf);
    }
    return object.keySet().stream()
        .map(String::valueOf)
        .filter(name -> path.startsWith(name + "."))
        .flatMap(name -> valuesAt(path.substring(name.length() + 1), object.get(name)));
  }
}
