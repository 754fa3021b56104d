package dev.composite.host.sample;

import dev.composite.config.connection.NamedConnection;
import dev.composite.config.plan.Target;
import dev.composite.host.failure.Refusal;
import dev.composite.job.failure.Attempts;
import dev.composite.spi.Connector;
import dev.composite.spi.ConnectorException;
import dev.composite.spi.KeyedTarget;
import java.util.List;
import java.util.Optional;

/** Asks a connector what helps to fill in a definition. */
public final class Lookups {
  private Lookups() {}

  /**
   * What a source could read, such as a database's tables, or else the choices for one property of
   * such a subject. Empty if its connector cannot tell.
   */
  public static Optional<List<String>> choices(
      NamedConnection connection, String subject, String property) {
    Connector connector = connection.connector();
    try {
      return new Attempts(connection.name(), connection)
          .get(
              () ->
                  property.isEmpty()
                      ? connector.list(connection)
                      : connector.choices(connection, subject, property));
    } catch (ConnectorException unreachable) {
      throw Refusal.conflict(unreachable.reason());
    }
  }

  /** Whether binding it would leave rows of its own beside ours. False if it cannot be asked. */
  public static boolean hasRowsOfItsOwn(Target target) {
    try {
      return target instanceof KeyedTarget table
          && new Attempts(target.label(), target.connection()).get(table::hasRowsOfItsOwn);
    } catch (ConnectorException unreachable) {
      return false;
    }
  }
}
