package dev.composite.config.connection;

import dev.composite.config.definition.ConnectionDefinition;
import java.io.Serializable;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A connection as a plan carries it: with its {@code ${…}} references, never their values.
 *
 * @param workspace the folder that relative paths in it start from
 */
public record NamedConnection(String name, ConnectionDefinition definition, String workspace)
    implements Serializable {

  /** Throws a {@link ConnectionException} if a reference has no value here. */
  public ResolvedConnection resolve() {
    return new ResolvedConnection(this, System::getenv);
  }

  /** Whether a password or a token stands in the definition itself, and not behind a reference. */
  public boolean spellsOutASecret() {
    Map<String, @Nullable String> values = new HashMap<>(definition.properties());
    values.putAll(definition.headers());
    values.put("password", definition.password());
    values.put("jdbc", definition.jdbc());
    values.put("url", definition.url());
    return values.entrySet().stream()
        .anyMatch(
            entry ->
                entry.getValue() != null
                    && ResolvedConnection.spellsOutASecret(entry.getKey(), entry.getValue()));
  }

  /**
   * Tells apart what connections read, by what is written. It may hold a secret, so only its hash
   * is kept.
   */
  public String identity() {
    return Arrays.asList(
            name,
            definition.jdbc(),
            definition.url(),
            definition.user(),
            definition.properties(),
            String.valueOf(definition.jdbc()).startsWith("jdbc:sqlite:") ? workspace : "")
        .toString();
  }
}
