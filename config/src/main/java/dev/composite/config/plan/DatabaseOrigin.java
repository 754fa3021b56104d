package dev.composite.config.plan;

import dev.composite.config.connection.NamedConnection;
import java.time.Duration;
import java.util.Optional;

/**
 * A table or a query.
 *
 * @param table nothing if there is a query
 * @param updatedAt the cursor's column, by the database's name for it; nothing for a whole read
 */
public record DatabaseOrigin(
    NamedConnection connection,
    String table,
    String query,
    String updatedAt,
    Duration lookback,
    Reading reading)
    implements Origin {
  @Override
  public String location() {
    return connection.name() + (table.isEmpty() ? " query" : "." + table);
  }

  @Override
  public Optional<NamedConnection> through() {
    return Optional.of(connection);
  }
}
