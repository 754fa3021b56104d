package dev.composite.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.time.Clock;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/**
 * Which store, and whose part of it.
 *
 * @param url without a password, which stays in this process so that no job graph has it
 * @param clock what all who use this store tell the time by. It travels to a job's tasks with the
 *     address, so there it must be serializable.
 */
public record StoreAddress(String url, String tenant, Clock clock) implements Serializable {
  private static final String SQLITE = "jdbc:sqlite:";
  private static final String POSTGRESQL = "jdbc:postgresql:";
  private static final Pattern TENANT = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,99}");
  private static final Pattern SECRET =
      Pattern.compile("(?<=[?&])(password|sslpassword)=([^&]*)&?");
  private static final Map<String, Map<String, String>> SECRETS_BY_URL = new ConcurrentHashMap<>();

  /** Throws an {@link IllegalArgumentException} that does not repeat the URL. */
  public static StoreAddress parse(String url, String tenant, Clock clock) {
    if (url.startsWith(SQLITE) && url.length() > SQLITE.length() && !url.contains(":memory:")) {
      return new StoreAddress(url, tenant, clock);
    }
    if (!url.startsWith(POSTGRESQL) || url.replaceFirst("\\?.*", "").contains("@")) {
      throw new IllegalArgumentException(
          "The store must be PostgreSQL, as in"
              + " jdbc:postgresql://host/database?user=name&password=secret, or an SQLite file, as"
              + " in jdbc:sqlite:/data/store.db.");
    }
    Map<String, String> secrets = new HashMap<>();
    SECRET
        .matcher(url)
        .results()
        .forEach(secret -> secrets.put(secret.group(1), decode(secret.group(2))));
    String shown = SECRET.matcher(url).replaceAll("").replaceFirst("[?&]$", "");
    SECRETS_BY_URL.put(shown, secrets);
    return new StoreAddress(shown, tenant, clock);
  }

  /** Returns the name, or throws an {@link IllegalArgumentException}. */
  public static String checkTenant(String tenant) {
    if (!TENANT.matcher(tenant).matches()) {
      throw new IllegalArgumentException(
          "A tenant's name is at most 100 letters, digits, dots, hyphens and underscores.");
    }
    return tenant;
  }

  public static StoreAddress ofFile(Path file, String tenant, Clock clock) {
    return new StoreAddress(SQLITE + file, tenant, clock);
  }

  /** Empty for a store on a server. */
  public Optional<Path> file() {
    return url.startsWith(SQLITE)
        ? Optional.of(Path.of(url.substring(SQLITE.length())).toAbsolutePath())
        : Optional.empty();
  }

  /** The file, or the URL. */
  public String location() {
    return file().map(Path::toString).orElse(url);
  }

  Map<String, String> secrets() {
    return SECRETS_BY_URL.getOrDefault(url, Map.of());
  }

  private static String decode(String secret) {
    try {
      return URLDecoder.decode(secret, UTF_8);
    } catch (IllegalArgumentException notEncoded) {
      return secret;
    }
  }
}
