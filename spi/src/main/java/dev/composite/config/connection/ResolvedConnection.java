package dev.composite.config.connection;

import static java.util.Objects.requireNonNullElse;

import dev.composite.config.definition.Options;
import dev.composite.config.definition.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A connection with its secrets. It is not serializable, so it stays where it was resolved. */
public final class ResolvedConnection {
  private static final Pattern REFERENCE = Pattern.compile("\\$\\{([^}]*)}");
  private static final String FILE = "file:";

  private final NamedConnection connection;
  private final Function<String, @Nullable String> environment;
  private final Map<String, String> standIns = new HashMap<>();
  private final Settings settings;

  ResolvedConnection(NamedConnection connection, Function<String, @Nullable String> environment) {
    this.connection = connection;
    this.environment = environment;
    Settings written = connection.definition().settings().own();
    Map<String, Object> values = new HashMap<>(written.values());
    values.replaceAll(
        (name, value) -> resolve(name, value, written.isMarked(name, Options.Secret.class)));
    settings = new Settings(written.kind(), values);
  }

  /** The connector's options record, with every reference replaced by its value. */
  public <T extends Options> T options(Class<T> type) {
    return settings.as(type);
  }

  /** The value that names the connection's kind, such as a URL. */
  public String address() {
    return settings.subject();
  }

  public Path workspace() {
    return Path.of(connection.workspace());
  }

  /** What a message must not show, and what it shows instead. */
  public Map<String, String> standIns() {
    return Collections.unmodifiableMap(standIns);
  }

  /** The address without its login and its parameters. */
  public String server() {
    return Secrets.withoutLogin(address()).replaceFirst("[?&].*", "");
  }

  /** All but its secrets, so a new password does not change it. */
  public String identity() {
    return Secrets.without(settings);
  }

  @Override
  public String toString() {
    return connection.name();
  }

  private Object resolve(String name, Object written, boolean isSecret) {
    if (written instanceof Map<?, ?> map) {
      Map<Object, Object> resolved = new LinkedHashMap<>(map);
      resolved.replaceAll((key, value) -> resolve(key.toString(), value, isSecret));
      return resolved;
    }
    if (written instanceof List<?> list) {
      return list.stream().map(item -> resolve(name, item, isSecret)).toList();
    }
    if (!(written instanceof String text)) {
      return written;
    }
    String resolved = REFERENCE.matcher(text).replaceAll(this::valueOf);
    Secrets.in(isSecret ? "secret" : name, resolved).forEach(secret -> standIns.put(secret, "***"));
    return resolved;
  }

  private String valueOf(MatchResult reference) {
    List<String> parts = List.of(reference.group(1).split(":-", 2));
    String value = lookUp(parts.get(0), parts.size() > 1);
    if (value.isEmpty() && parts.size() > 1) {
      return Matcher.quoteReplacement(parts.get(1));
    }
    standIns.put(value, "${" + parts.get(0) + "}");
    return Matcher.quoteReplacement(value);
  }

  /** What is absent is empty if there is a default. */
  private String lookUp(String reference, boolean hasDefault) {
    String needs = "Connection `" + connection.name() + "` needs ";
    if (!reference.startsWith(FILE)) {
      String value = environment.apply(reference);
      if (value == null && !hasDefault) {
        throw new ConnectionException(
            "%sthe environment variable %s, which is not set. Set it where the job runs."
                .formatted(needs, reference));
      }
      return requireNonNullElse(value, "");
    }
    String file = reference.substring(FILE.length());
    try {
      Path path = workspace().resolve(file);
      return hasDefault && Files.notExists(path)
          ? ""
          : Files.readString(path).replaceFirst("\\R+\\z", "");
    } catch (IOException | InvalidPathException unreadable) {
      throw new ConnectionException(
          needs + "the file " + file + ", which cannot be read. Put it where the job runs.");
    }
  }
}
