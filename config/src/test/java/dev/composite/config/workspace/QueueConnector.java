package dev.composite.config.workspace;

import dev.composite.config.connection.NamedConnection;
import dev.composite.config.definition.Options;
import dev.composite.config.plan.Origin;
import dev.composite.config.plan.SourceContext;
import dev.composite.config.plan.SourceOptions;
import dev.composite.config.plan.Target;
import dev.composite.config.plan.TargetContext;
import dev.composite.config.plan.TargetOptions;
import dev.composite.connectors.file.FileConnector;
import dev.composite.spi.Connector;
import dev.composite.spi.Connectors;
import java.util.List;
import java.util.Optional;

/** A system with a stream to read and a table to write. Planning never calls it. */
public final class QueueConnector implements Connector {
  static final Connectors WITH_FILES =
      new Connectors(List.of(FileConnector.class, QueueConnector.class));

  record Server(String jdbc, String user, @Secret String password) implements Options {}

  record Queue(String queue) implements SourceOptions {
    @Override
    public Origin plan(SourceContext source) {
      return new Messages(source.connection(), queue, source.reading());
    }
  }

  record Messages(NamedConnection connection, String location, Reading reading) implements Origin {
    @Override
    public boolean isStream() {
      return true;
    }
  }

  record Table(String table) implements TargetOptions {
    @Override
    public String name() {
      return table;
    }

    @Override
    public Target plan(TargetContext target) {
      return new Written(target.connection(), table, target.mapping());
    }
  }

  record Written(NamedConnection connection, String name, Mapping mapping) implements Target {}

  @Override
  public Optional<Class<? extends Options>> connection() {
    return Optional.of(Server.class);
  }

  @Override
  public List<Class<? extends SourceOptions>> sources() {
    return List.of(Queue.class);
  }

  @Override
  public List<Class<? extends TargetOptions>> targets() {
    return List.of(Table.class);
  }
}
