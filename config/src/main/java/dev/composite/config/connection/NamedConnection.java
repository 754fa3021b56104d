package dev.composite.config.connection;

import dev.composite.config.definition.ConnectionDefinition;
import java.io.Serializable;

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
}
