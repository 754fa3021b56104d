package dev.composite.config.plan;

import dev.composite.config.connection.NamedConnection;

/** A Kafka topic, read as a changelog. */
public record TopicOrigin(NamedConnection connection, String topic, Reading reading)
    implements Origin {
  @Override
  public String location() {
    return connection.name() + "." + topic;
  }
}
