package dev.composite.config.connection;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.composite.config.definition.ConnectionDefinition;
import dev.composite.config.value.Limits;
import dev.composite.config.value.Texts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A connection with its secrets. It is not serializable, so it stays where it was resolved. */
public final class ResolvedConnection {
  private static final Pattern REFERENCE = Pattern.compile("\\$\\{([^}]*)}");
  private static final int SHORT_CHARACTERS = 4;
  private static final String FILE = "file:";
  private static final String HIDDEN = "***";
  private static final Pattern SECRET_NAME =
      Pattern.compile("(?i)password|secret|token|jaas|\\.key$");
  private static final Pattern WHOLLY_SECRET_NAME =
      Pattern.compile("(?i)(password|secret|token|authorization|cookie|[.-]key)$");
  private static final List<Pattern> EMBEDDED_SECRETS =
      List.of(
          Pattern.compile(
              "(?i)(?:password|pwd|secret)\\w*\\s*=\\s*(?:\"([^\"]+)\"|'([^']+)'|([^&;\\s]+))"),
          Pattern.compile("//[^/:@]*:([^@]+)@"));

  private final NamedConnection connection;
  private final Function<String, @Nullable String> environment;

  /** What a message must not show, longest first, and what it shows instead. */
  private final NavigableMap<String, String> standIns =
      new TreeMap<>(
          Comparator.comparingInt(String::length)
              .reversed()
              .thenComparing(Comparator.naturalOrder()));

  private final String address;
  private final Map<String, String> headers = new LinkedHashMap<>();
  private final Map<String, String> properties = new LinkedHashMap<>();

  ResolvedConnection(NamedConnection connection, Function<String, @Nullable String> environment) {
    this.connection = connection;
    this.environment = environment;
    ConnectionDefinition definition = connection.definition();
    address =
        resolve(
            "address",
            requireNonNullElse(
                definition.jdbc(),
                requireNonNullElse(definition.kafka(), requireNonNullElse(definition.url(), ""))));
    definition.properties().forEach((name, value) -> properties.put(name, resolve(name, value)));
    definition.headers().forEach((name, value) -> headers.put(name, resolve("secret", value)));
    if (definition.jdbc() != null && definition.user() != null) {
      properties.put("user", resolve("user", definition.user()));
    }
    if (definition.jdbc() != null && definition.password() != null) {
      properties.put("password", resolve("password", definition.password()));
    }
  }

  /** The URL, or Kafka's bootstrap servers. */
  public String address() {
    return address;
  }

  /** For the driver or the clients. A database's user and password are among them. */
  public Map<String, String> properties() {
    return Collections.unmodifiableMap(properties);
  }

  public Map<String, String> headers() {
    return Collections.unmodifiableMap(headers);
  }

  public Path workspace() {
    return Path.of(connection.workspace());
  }

  /** Says that the connection failed, in a driver's words, and what to do about it. */
  public ConnectionException failure(String what, Throwable cause, String mend) {
    return new ConnectionException(
        "Connection `" + connection.name() + "` " + what + ": " + describe(cause) + ". " + mend);
  }

  /** A failure's message on one line, without any secret of this connection. */
  public String describe(Throwable failure) {
    String message = requireNonNullElse(failure.getMessage(), failure.getClass().getSimpleName());
    if (!standIns.isEmpty()) {
      message =
          Pattern.compile(
                  standIns.keySet().stream().map(ResolvedConnection::asWord).collect(joining("|")))
              .matcher(message)
              .replaceAll(
                  secret ->
                      Matcher.quoteReplacement(standIns.getOrDefault(secret.group(), HIDDEN)));
    }
    // MariaDB numbers its connections, which would make each retry's message a new one.
    String line =
        message
            .replaceAll("\\(conn=\\d+\\) ", "")
            .replaceAll("\\s+", " ")
            .strip()
            .replaceFirst("\\.$", "");
    return Texts.excerpt(line, Limits.MESSAGE_CHARACTERS);
  }

  @Override
  public String toString() {
    return connection.name();
  }

  static boolean spellsOutASecret(String property, String written) {
    Stream<String> embedded =
        EMBEDDED_SECRETS.stream()
            .flatMap(pattern -> pattern.matcher(written).results())
            .map(MatchResult::group);
    return (WHOLLY_SECRET_NAME.matcher(property).find() ? Stream.of(written) : embedded)
        .anyMatch(secret -> !secret.isEmpty() && !secret.contains("${"));
  }

  /** A short value, such as a user named a, is hidden only where it stands alone. */
  private static String asWord(String secret) {
    String quoted = Pattern.quote(secret);
    return secret.length() > SHORT_CHARACTERS
        ? quoted
        : "(?<![\\p{L}\\p{N}])" + quoted + "(?![\\p{L}\\p{N}])";
  }

  private String resolve(String property, String written) {
    String resolved =
        REFERENCE
            .matcher(written)
            .replaceAll(
                reference -> {
                  String value = lookUp(reference.group(1));
                  hide(value, reference.group());
                  return Matcher.quoteReplacement(value);
                });
    if (SECRET_NAME.matcher(property).find()) {
      hide(resolved, HIDDEN);
    }
    for (Pattern pattern : EMBEDDED_SECRETS) {
      pattern
          .matcher(resolved)
          .results()
          .forEach(
              match ->
                  IntStream.rangeClosed(1, match.groupCount())
                      .forEach(group -> hide(match.group(group), HIDDEN)));
    }
    return resolved;
  }

  private void hide(@Nullable String secret, String standIn) {
    if (secret != null && !secret.isBlank()) {
      standIns.put(secret, standIn);
    }
  }

  private String lookUp(String reference) {
    String needs = "Connection `" + connection.name() + "` needs ";
    if (!reference.startsWith(FILE)) {
      String value = environment.apply(reference);
      if (value == null) {
        throw new ConnectionException(
            needs
                + "the environment variable "
                + reference
                + ", which is not set. Set it where the job runs.");
      }
      return value;
    }
    String file = reference.substring(FILE.length());
    try {
      return Files.readString(workspace().resolve(file)).replaceFirst("\\R+\\z", "");
    } catch (IOException | InvalidPathException unreadable) {
      throw new ConnectionException(
          needs + "the file " + file + ", which cannot be read. Put it where the job runs.");
    }
  }
}
