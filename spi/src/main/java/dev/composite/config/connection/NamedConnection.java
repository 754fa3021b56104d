package dev.composite.config.connection;

import static java.util.Objects.requireNonNull;

import dev.composite.config.definition.ConnectionDefinition;
import dev.composite.config.definition.Options;
import dev.composite.config.definition.Settings;
import dev.composite.spi.Connector;
import java.io.Serializable;
import java.util.Map;
import java.util.TreeMap;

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

  /** The connector of a connection that is valid. */
  public Connector connector() {
    return requireNonNull(definition.settings().kind()).connectors().named(definition.kind());
  }

  /** Whether a password or a token stands in the definition itself, and not behind a reference. */
  public boolean spellsOutASecret() {
    Settings settings = definition.settings();
    return settings.values().keySet().stream()
        .flatMap(property -> namedTexts(settings, property).entrySet().stream())
        .anyMatch(text -> Secrets.areSpeltOut(text.getKey(), text.getValue()));
  }

  /**
   * Tells apart what connections read, by what is written. A path depends on the workspace. It may
   * hold a secret, so only its hash is kept.
   */
  public String identity() {
    Settings own = definition.settings().own();
    Map<String, Object> written = new TreeMap<>(own.values());
    written.keySet().removeIf(property -> own.isMarked(property, Options.Secret.class));
    boolean isRemote = own.subject().contains("//") || own.subject().startsWith("${");
    return name + written + (isRemote ? "" : workspace);
  }

  /** A map's entries go by their own names. */
  private static Map<String, String> namedTexts(Settings settings, String property) {
    String name = settings.isMarked(property, Options.Secret.class) ? "secret" : property;
    return settings.textMap(property).isEmpty()
        ? Map.of(name, String.valueOf(settings.values().get(property)))
        : settings.textMap(property);
  }
}
