package dev.composite.config.plan;

import dev.composite.config.connection.NamedConnection;
import java.util.Optional;

/** A Kafka topic, read as a changelog. */
public record TopicOrigin(NamedConnection connection, String topic, Reading reading)
    implements Origin {
  @Override
  public String location() {
    return connection.name() + "." + topic;
  }

  @Override
  public Optional<NamedConnection> through() {
    return Optional.of(connection);
  }
}
