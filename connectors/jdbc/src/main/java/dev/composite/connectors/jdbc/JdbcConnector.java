package dev.composite.connectors.jdbc;

import dev.composite.config.connection.NamedConnection;
import dev.composite.config.definition.Options;
import dev.composite.config.plan.SourceOptions;
import dev.composite.config.plan.TargetOptions;
import dev.composite.spi.SharedRead;
import dev.composite.spi.TransactionLog;
import dev.composite.spi.TransactionLogConnector;
import java.util.List;
import java.util.Optional;

/** PostgreSQL, MariaDB, MySQL and SQLite. */
public final class JdbcConnector implements TransactionLogConnector {
  @Override
  public Optional<Class<? extends Options>> connection() {
    return Optional.of(DatabaseOptions.class);
  }

  @Override
  public List<Class<? extends SourceOptions>> sources() {
    return List.of(TableOptions.class, QueryOptions.class);
  }

  @Override
  public List<Class<? extends TargetOptions>> targets() {
    return List.of(BoundTableOptions.class);
  }

  @Override
  public Optional<List<String>> list(NamedConnection connection) {
    return Optional.of(TableNames.of(connection));
  }

  @Override
  public Optional<SharedRead> sharedRead(NamedConnection connection) {
    return Optional.of(new SharedTransaction(connection));
  }

  @Override
  public TransactionLog openLog(NamedConnection connection, List<WantedTable> tables) {
    return new PostgresLog(connection, tables);
  }

  @Override
  public List<SlotUsage> listLogs(NamedConnection connection) {
    if (!connection.resolve().address().startsWith("jdbc:postgresql:")) {
      return List.of();
    }
    try (Database database = new Database(connection, true)) {
      return ReplicationSlot.allOfJobs(database);
    }
  }

  @Override
  public void releaseLog(NamedConnection connection, String name) {
    try (Database database = new Database(connection, true)) {
      if (database.dialect() instanceof PostgresDialect) {
        new ReplicationSlot(database, name).drop();
      }
    }
  }
}
