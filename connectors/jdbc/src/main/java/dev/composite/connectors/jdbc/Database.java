package dev.composite.connectors.jdbc;

import static java.util.Objects.requireNonNullElse;

import dev.composite.config.connection.ConnectionException;
import dev.composite.config.connection.NamedConnection;
import dev.composite.spi.ConnectorException;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An open connection to a database, for one thread at a time. */
final class Database extends DatabaseLink {
  private static final Logger LOG = LoggerFactory.getLogger(Database.class);

  interface SqlWork {
    void run() throws SQLException;
  }

  interface Query<T> {
    T run() throws SQLException;
  }

  private boolean isInTransaction;
  private int savepoints;
  private boolean checksEachPart;

  /** Throws a {@link ConnectionException} if it cannot be opened. */
  Database(NamedConnection named, boolean readOnly) {
    this(named, readOnly, Map.of());
  }

  /** With properties for the driver that go before the connection's own. */
  Database(NamedConnection named, boolean readOnly, Map<String, String> fixed) {
    super(named, readOnly, fixed);
    try {
      dialect.prepare(this, readOnly);
    } catch (SQLException failure) {
      close();
      throw cannotOpen(failure);
    }
  }

  void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  /** Begins the one transaction of a connection that reads, and returns the zone that it is in. */
  ZoneId beginRead(ZoneId zone) throws SQLException {
    // PostgreSQL's driver fetches by cursor only inside a transaction.
    connection.setAutoCommit(false);
    ZoneId sessionZone = dialect.sessionZone(this, zone);
    for (String setting : dialect.beginRead(sessionZone)) {
      execute(setting);
    }
    return sessionZone;
  }

  /** Before {@link #beginRead}, it makes every statement of the transaction see the same state. */
  void beginRepeatableRead() throws SQLException {
    connection.setAutoCommit(false);
    for (String setting : dialect.repeatableRead()) {
      execute(setting);
    }
  }

  /** Asks for another try if what this transaction has read is not what the tables held. */
  void checkNoTableWasReloaded() throws SQLException {
    if (dialect.hasReadAReloadedTable(this)) {
      throw ConnectorException.unavailable(
              "A table was truncated or replaced while it was read. It is read again.")
          .retryIn(Duration.ZERO);
    }
  }

  /** For a read that has all its rows, so that a failure here costs nothing. */
  void endReadAndClose() {
    try {
      endRead();
    } catch (SQLException lost) {
      LOG.debug("connection {} was lost at the end of a read", resolved);
    }
    close();
  }

  <T> List<T> query(
      String sql, List<? extends @Nullable Object> parameters, Batches.RowMapper<T> mapper)
      throws SQLException {
    try (Batches batches = new Batches(this)) {
      return batches.query(sql, parameters, mapper);
    }
  }

  /** Each row of a query, with its cells as text. A null is nothing. */
  List<List<String>> texts(String sql, String... parameters) throws SQLException {
    return query(
        sql,
        List.of(parameters),
        row -> {
          List<String> cells = new ArrayList<>();
          for (int column = 1; column <= row.getMetaData().getColumnCount(); column++) {
            cells.add(requireNonNullElse(row.getString(column), ""));
          }
          return cells;
        });
  }

  /** A pooler closes the server's connection if its client leaves in a transaction. */
  void endRead() throws SQLException {
    if (dialect.setsByTransaction()) {
      connection.rollback();
    }
  }

  /**
   * In SQL and not through JDBC, whose SQLite driver would hold the write lock between
   * transactions. Within another transaction, a failure undoes only this work.
   */
  <T> T inTransaction(Query<T> work) throws SQLException {
    if (isInTransaction) {
      return afterSavepoint(work);
    }
    execute(dialect.beginWrite());
    isInTransaction = true;
    try {
      T result = work.run();
      execute("COMMIT");
      return result;
    } catch (SQLException | RuntimeException failure) {
      try {
        execute("ROLLBACK");
      } catch (SQLException alreadyEnded) {
        failure.addSuppressed(alreadyEnded);
      }
      throw failure;
    } finally {
      isInTransaction = false;
    }
  }

  /**
   * One transaction around work that has its own, which become its parts. If a deferred constraint
   * fails the commit, the work is done again with a check after each part, to find the one at
   * fault.
   */
  void asOneTransaction(SqlWork work) throws SQLException {
    Query<Boolean> whole =
        () -> {
          work.run();
          return true;
        };
    try {
      inTransaction(whole);
    } catch (SQLException failure) {
      if (dialect.faultOf(failure) != Dialect.Fault.ROW) {
        throw failure;
      }
      checksEachPart = true;
      try {
        inTransaction(whole);
      } finally {
        checksEachPart = false;
      }
    }
  }

  boolean isInTransaction() {
    return isInTransaction;
  }

  /** Runs a statement that needs no transaction, but must give up on a lock as a write would. */
  <T> T alone(Query<T> statement) throws SQLException {
    return dialect.setsByTransaction() ? inTransaction(statement) : statement.run();
  }

  void executeAlone(String sql) throws SQLException {
    alone(
        () -> {
          execute(sql);
          return true;
        });
  }

  /** An index on a large table takes as long as it takes, while the server answers. */
  void changeSchema(SqlWork change) throws SQLException {
    int silence = connection.getNetworkTimeout();
    connection.setNetworkTimeout(Runnable::run, 0);
    try {
      change.run();
    } finally {
      if (!connection.isClosed()) {
        connection.setNetworkTimeout(Runnable::run, silence);
      }
    }
  }

  /** MariaDB numbers its connections, which would make each retry's message a new one. */
  static SQLException plain(Exception failure) {
    Exception own = failure instanceof SQLException refused ? own(refused) : failure;
    return new SQLException(String.valueOf(own.getMessage()).replaceAll("\\(conn=\\d+\\) ", ""));
  }

  /** A batch's failure only wraps the one that says what was wrong. */
  static SQLException own(SQLException failure) {
    return failure instanceof BatchUpdateException
            && failure.getCause() instanceof SQLException cause
        ? cause
        : failure;
  }

  private <T> T afterSavepoint(Query<T> work) throws SQLException {
    // In MariaDB, a savepoint would replace an outer one of its name.
    String savepoint = "SAVEPOINT part_" + savepoints;
    execute(savepoint);
    savepoints++;
    try {
      T result = work.run();
      execute((checksEachPart ? dialect.checkDeferredConstraints() : "") + "RELEASE " + savepoint);
      return result;
    } catch (SQLException failure) {
      try {
        execute("ROLLBACK TO " + savepoint);
        execute("RELEASE " + savepoint);
      } catch (SQLException transactionEnded) {
        // Without its state it blames no row, so nothing more is written outside the transaction.
        throw plain(failure);
      }
      throw failure;
    } finally {
      savepoints--;
    }
  }
}
