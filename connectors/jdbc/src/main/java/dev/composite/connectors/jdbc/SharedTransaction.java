package dev.composite.connectors.jdbc;

import dev.composite.config.connection.NamedConnection;
import dev.composite.spi.ConnectorException;
import dev.composite.spi.RecordSource;
import dev.composite.spi.SharedRead;
import java.sql.SQLException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One transaction that sees one state throughout, in which a poll's tables and queries take turns.
 */
final class SharedTransaction implements SharedRead {
  private final NamedConnection connection;
  private @Nullable Database database;

  /** Why the server cannot be reached, so that not every table waits for it in turn. */
  private @Nullable ConnectorException unreachable;

  SharedTransaction(NamedConnection connection) {
    this.connection = connection;
  }

  @Override
  public RecordSource of(RecordSource source) {
    return ((DatabaseOrigin) source).in(this);
  }

  /**
   * A read that fails has failed the poll, and may have ended the transaction, so the next begins
   * another.
   */
  void use(Consumer<Database> read) {
    if (unreachable != null) {
      throw unreachable;
    }
    try {
      read.accept(opened());
    } catch (RuntimeException failure) {
      if (failure instanceof ConnectorException told && (database == null || database.isSilent())) {
        unreachable = told;
      }
      if (database != null) {
        database.close();
        database = null;
      }
      throw failure;
    }
  }

  @Override
  public void close() {
    if (database != null) {
      database.endReadAndClose();
      database = null;
    }
  }

  private Database opened() {
    Database open = database;
    if (open == null) {
      open = new Database(connection, true);
      database = open;
      try {
        open.beginRepeatableRead();
      } catch (SQLException failure) {
        throw open.failure("cannot begin a transaction", failure, "Check the user's rights.");
      }
    }
    return open;
  }
}
