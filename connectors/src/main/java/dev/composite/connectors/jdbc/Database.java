package dev.composite.connectors.jdbc;

import dev.composite.config.connection.ConnectionException;
import dev.composite.config.connection.NamedConnection;
import dev.composite.config.connection.ResolvedConnection;
import java.io.IOException;
import java.net.UnknownHostException;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.apache.flink.connector.jdbc.JdbcConnectionOptions;
import org.apache.flink.connector.jdbc.datasource.connections.JdbcConnectionProvider;
import org.apache.flink.connector.jdbc.datasource.connections.SimpleJdbcConnectionProvider;

/** An open connection to a database, for one thread at a time. */
final class Database implements AutoCloseable {
  private static final String CHECK =
      "Check its URL, user and password in connections.yaml, and that the server is up.";

  interface Work {
    void run() throws SQLException;
  }

  private final ResolvedConnection resolved;
  private final Dialect dialect;
  private final JdbcConnectionProvider provider;
  private final Connection connection;

  /** Throws a {@link ConnectionException} if it cannot be opened. */
  Database(NamedConnection named, boolean readOnly) {
    resolved = named.resolve();
    dialect = dialectOf(resolved);
    JdbcConnectionOptions.JdbcConnectionOptionsBuilder options =
        new JdbcConnectionOptions.JdbcConnectionOptionsBuilder().withDriverName(dialect.driver());
    dialect.properties(readOnly).forEach(options::withProperty);
    resolved.properties().forEach(options::withProperty);
    provider = new SimpleJdbcConnectionProvider(options.withUrl(dialect.url(resolved)).build());
    try {
      connection = provider.getOrEstablishConnection();
      for (String setting : dialect.session(readOnly)) {
        execute(setting);
      }
    } catch (SQLException | ClassNotFoundException | RuntimeException failure) {
      provider.closeConnection();
      Throwable reason =
          failure.getCause() instanceof UnknownHostException unknown
              ? new IOException("there is no host " + unknown.getMessage())
              : failure;
      throw resolved.failure("cannot be opened", reason, CHECK);
    }
  }

  Dialect dialect() {
    return dialect;
  }

  Connection connection() {
    return connection;
  }

  void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  /**
   * In SQL and not through JDBC, whose SQLite driver would hold the write lock between
   * transactions.
   */
  void inTransaction(Work work) throws SQLException {
    execute(dialect.beginWrite());
    try {
      work.run();
      execute("COMMIT");
    } catch (SQLException | RuntimeException failure) {
      try {
        execute("ROLLBACK");
      } catch (SQLException alreadyEnded) {
        failure.addSuppressed(alreadyEnded);
      }
      throw failure;
    }
  }

  boolean isAlive() {
    try {
      return connection.isValid(Dialect.CONNECT_SECONDS);
    } catch (SQLException lost) {
      return false;
    }
  }

  /** The mend is for a server that answered. */
  ConnectionException failure(String what, SQLException cause, String mend) {
    return resolved.failure(what, own(cause), isAlive() ? mend : "Check that the server is up.");
  }

  String describe(SQLException failure) {
    return resolved.describe(own(failure));
  }

  /** A batch's failure only wraps the one that says what was wrong. */
  static SQLException own(SQLException failure) {
    return failure instanceof BatchUpdateException
            && failure.getCause() instanceof SQLException cause
        ? cause
        : failure;
  }

  @Override
  public void close() {
    provider.closeConnection();
  }

  private static Dialect dialectOf(ResolvedConnection connection) {
    return switch (connection.address().replaceFirst("(?s)^(jdbc:\\w+:).*", "$1")) {
      case "jdbc:postgresql:" -> new PostgresDialect();
      case "jdbc:mariadb:", "jdbc:mysql:" -> new MariaDialect();
      case "jdbc:sqlite:" -> new SqliteDialect();
      default ->
          throw new ConnectionException(
              "Connection `"
                  + connection
                  + "` is for no known database. Its URL must start with jdbc:postgresql:,"
                  + " jdbc:mariadb:, jdbc:mysql: or jdbc:sqlite:.");
    };
  }
}
