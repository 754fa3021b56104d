package dev.composite.connectors.adaptive;

import dev.composite.config.connection.NamedConnection;
import dev.composite.config.definition.Options;
import dev.composite.config.plan.SourceOptions;
import dev.composite.config.plan.TargetOptions;
import dev.composite.spi.Connector;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Workday Adaptive Planning, through its XML API. */
public final class AdaptiveConnector implements Connector {
  @Override
  public Optional<Class<? extends Options>> connection() {
    return Optional.of(AdaptiveOptions.class);
  }

  @Override
  public List<Class<? extends SourceOptions>> sources() {
    return List.of(ExportOptions.class);
  }

  @Override
  public List<Class<? extends TargetOptions>> targets() {
    return List.of(VersionOptions.class);
  }

  @Override
  public Optional<List<String>> list(NamedConnection connection) throws IOException {
    return choices(connection, "", "version");
  }

  @Override
  public Optional<List<String>> choices(NamedConnection connection, String subject, String property)
      throws IOException {
    for (Metadata kind : Metadata.values()) {
      if (kind.property.equals(property)) {
        return Optional.of(List.copyOf(kind.list(new Adaptive(connection)).keySet()));
      }
    }
    return Optional.empty();
  }
}
