package dev.composite.connectors.jdbc;

import dev.composite.config.connection.NamedConnection;
import dev.composite.config.connection.ResolvedConnection;
import dev.composite.spi.Ancestry;
import dev.composite.spi.ConnectorException;
import dev.composite.spi.watchdog.Watchdog;
import java.io.IOException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The connection of a {@link Database}: opened under a watchdog, and its failures explained. */
abstract sealed class DatabaseLink implements AutoCloseable permits Database {
  private static final Logger LOG = LoggerFactory.getLogger(DatabaseLink.class);
  private static final String CHECK =
      "Check its URL, user and password in connections.yaml, and that the server is up.";

  private static final String CHECK_UP = "Check that the server is up.";
  private static final String CHECK_SILENT =
      "Check that the server is up; if it is only slow, raise the connection's `timeout`.";

  final ResolvedConnection resolved;
  final Dialect dialect;
  final Connection connection;
  private final Ancestry ofItsFile;
  private final Duration timeout;
  private final Watchdog watchdog;

  DatabaseLink(NamedConnection named, boolean readOnly, Map<String, String> fixed) {
    resolved = named.resolve();
    dialect = dialectOf(resolved);
    ofItsFile =
        dialect instanceof SqliteDialect
            ? Ancestries.ofFile(dialect.url(resolved))
            : Ancestry.UNKNOWN;
    timeout = resolved.options(DatabaseOptions.class).timeToAnswer();
    watchdog = new Watchdog("connection " + named.name(), timeout, () -> connect(readOnly, fixed));
    try {
      connection = watchdog.open();
    } catch (SQLException | RuntimeException failure) {
      throw cannotOpen(failure);
    }
  }

  Dialect dialect() {
    return dialect;
  }

  /** Taken before it was opened, since another file may have got its name by now. */
  Ancestry ancestryOfItsFile() {
    return ofItsFile;
  }

  Connection connection() {
    return connection;
  }

  boolean isAlive() {
    try {
      return connection.isValid((int) timeout.toSeconds());
    } catch (SQLException lost) {
      return false;
    }
  }

  /** Whether the link was broken since the server did not answer. */
  boolean isSilent() {
    return watchdog.silence().isPresent();
  }

  /** The mend is for a server that answered. */
  ConnectorException failure(String what, SQLException cause, String mend) {
    return explain(what, cause, watchdog.silence().isEmpty() && isAlive() ? mend : CHECK_UP);
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException lost) {
      LOG.warn("connection {} did not close cleanly: SQL state {}", resolved, lost.getSQLState());
    }
  }

  /** Not through the DriverManager, which on a cluster may not see a job's own drivers. */
  private Connection connect(boolean readOnly, Map<String, String> fixed) throws SQLException {
    DatabaseOptions login = resolved.options(DatabaseOptions.class);
    Properties properties = new Properties();
    properties.putAll(dialect.properties(readOnly, timeout));
    properties.putAll(login.properties());
    properties.putAll(fixed);
    Optional.ofNullable(login.user()).ifPresent(user -> properties.put("user", user));
    Optional.ofNullable(login.password()).ifPresent(secret -> properties.put("password", secret));
    Connection opened = dialect.driver().connect(dialect.url(resolved), properties);
    if (opened == null) {
      throw new SQLException("its driver does not take that URL");
    }
    return opened;
  }

  ConnectorException cannotOpen(Exception failure) {
    Exception cause = failure;
    if (failure.getCause() instanceof UnknownHostException unknown) {
      cause = new IOException("there is no host " + unknown.getMessage());
    } else if (failure.getCause() instanceof ConnectException) {
      cause = new IOException("nothing answers at that address, so the connection is refused");
    }
    return explain("cannot be opened", cause, CHECK);
  }

  private ConnectorException explain(String what, Exception cause, String mend) {
    String subject = "Connection `" + resolved + "` " + what;
    return watchdog
        .silence()
        .map(silence -> ConnectorException.unavailable(subject, silence, CHECK_SILENT))
        .orElseGet(() -> ConnectorException.unavailable(subject, Database.plain(cause), mend));
  }

  private static Dialect dialectOf(ResolvedConnection connection) {
    return switch (connection.address().replaceFirst("(?s)^(jdbc:\\w+:).*", "$1")) {
      case "jdbc:postgresql:" -> new PostgresDialect();
      case "jdbc:mariadb:", "jdbc:mysql:" -> new MariaDialect();
      case "jdbc:sqlite:" -> new SqliteDialect();
      default ->
          throw ConnectorException.unavailable(
              ("Connection `%s` is for no known database. Its URL must start with jdbc:postgresql:,"
                      + " jdbc:mariadb:, jdbc:mysql: or jdbc:sqlite:.")
                  .formatted(connection));
    };
  }
}
