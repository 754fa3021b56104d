package dev.composite.connectors.kafka;

import static java.util.Objects.requireNonNull;

import dev.composite.config.connection.NamedConnection;
import dev.composite.config.definition.Checks;
import dev.composite.config.definition.Options;
import dev.composite.config.definition.Settings;
import dev.composite.connectors.avro.Registry;
import dev.composite.connectors.http.WebService;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A Kafka cluster. Its login is among the properties, in {@code sasl.jaas.config}. */
record ClusterOptions(
    @Help("The bootstrap servers.") String kafka,
    @Help("Passed to Kafka's clients.") Map<String, String> properties,
    @Help("The URL of a schema registry, for Avro.") @Nullable String registry,
    @Help("The registry's login.") @Nullable String registryUser,
    @Help("Its password.") @Options.Secret @Nullable String registryPassword)
    implements Options {

  @Override
  public void check(Checks checks) {
    WebService.checkAddress("registry", registry, checks);
  }

  /** Reports a property that asks for Avro through a connection that has no registry. */
  static void checkHasRegistry(NamedConnection connection, String property, Checks checks) {
    Settings settings = connection.definition().settings();
    if (settings.kind() != null && settings.text("registry") == null) {
      checks.invalid(
          property,
          "Avro needs a schema registry. Add `registry` to connection `"
              + connection.name()
              + "`.");
    }
  }

  static Registry registryOf(NamedConnection connection) {
    ClusterOptions resolved = connection.resolve().options(ClusterOptions.class);
    return new Registry(
        connection,
        requireNonNull(resolved.registry),
        resolved.registryUser,
        resolved.registryPassword);
  }
}
