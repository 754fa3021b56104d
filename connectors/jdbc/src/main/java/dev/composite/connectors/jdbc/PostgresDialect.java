package dev.composite.connectors.jdbc;

import static java.util.Objects.requireNonNullElse;

import dev.composite.config.connection.ResolvedConnection;
import dev.composite.config.value.FieldType;
import dev.composite.config.value.Value;
import dev.composite.spi.watchdog.WatchedSockets;
import java.sql.Driver;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.core.Parser;

final class PostgresDialect implements Dialect {

  /** Data, integrity, triggered change, check option, program limit, and a function's RAISE. */
  private static final Pattern ROW_STATES = Pattern.compile("22|23|27|44|54|P0");

  private static final Pattern CONTENTION_STATES = Pattern.compile("40|55P03");

  /** The driver reads nothing while it writes, so a trigger's notices could block both ends. */
  private static final String NO_NOTICES = "SET LOCAL client_min_messages = error";

  private static final int LAST_YEAR = 9999;

  @Override
  public TableDialect tables(Database database) {
    return new PostgresTables(database);
  }

  @Override
  public Driver driver() {
    return new org.postgresql.Driver();
  }

  @Override
  public String url(ResolvedConnection connection) {
    return connection.address();
  }

  @Override
  public Map<String, String> properties(boolean readOnly, Duration timeout) {
    return Map.of(
        "ApplicationName",
        "composite",
        "loginTimeout",
        String.valueOf(timeout.toSeconds()),
        "connectTimeout",
        String.valueOf(timeout.toSeconds()),
        "sslResponseTimeout",
        String.valueOf(timeout.toMillis()),
        "socketFactory",
        WatchedSockets.class.getName(),
        "socketTimeout",
        String.valueOf(readOnly ? SILENCE_SECONDS_READING : SILENCE_SECONDS_WRITING),
        "tcpKeepAlive",
        "true",
        "reWriteBatchedInserts",
        "true",
        "binaryTransfer",
        "false");
  }

  /**
   * Behind a pooler the session is an app's next, so nothing may stay in it: no setting, and no
   * prepared statement. A pooler shows by the process number that it makes up for its client.
   */
  @Override
  public void prepare(Database database, boolean readOnly) throws SQLException {
    PGConnection connection = database.connection().unwrap(PGConnection.class);
    try (Statement statement = database.connection().createStatement();
        ResultSet process = statement.executeQuery("SELECT pg_backend_pid()")) {
      if (!process.next() || process.getLong(1) != connection.getBackendPID()) {
        connection.setPrepareThreshold(0);
      }
    }
  }

  @Override
  public boolean setsByTransaction() {
    return true;
  }

  /** In a zone's name, PostgreSQL would take an offset with the opposite sign. */
  @Override
  public List<String> beginRead(ZoneId sessionZone) {
    String zone =
        sessionZone.normalized() instanceof ZoneOffset offset
            ? "INTERVAL '" + offset.getTotalSeconds() + " seconds'"
            : "'" + sessionZone.getId() + "'";
    return List.of("SET TRANSACTION READ ONLY; SET LOCAL TIME ZONE " + zone + "; " + NO_NOTICES);
  }

  @Override
  public String beginWrite() {
    return "BEGIN; SET LOCAL TIME ZONE 'UTC'; SET LOCAL lock_timeout = '"
        + ROW_LOCK_SECONDS
        + "s'; "
        + NO_NOTICES;
  }

  @Override
  public void checkIsOneStatement(String sql) throws SQLException {
    if (Parser.parseJdbcSql(sql, true, false, true, false, false).size() > 1) {
      throw new SQLException("it has more than one statement");
    }
  }

  /** Untyped, so that the server reads it as the column's type, be it uuid, json or an enum. */
  @Override
  public void bind(PreparedStatement statement, int position, @Nullable Object parameter)
      throws SQLException {
    statement.setObject(position, parameter == null ? null : parameter.toString(), Types.OTHER);
  }

  @Override
  public String checkDeferredConstraints() {
    return "SET CONSTRAINTS ALL IMMEDIATE; SET CONSTRAINTS ALL DEFERRED; ";
  }

  @Override
  public boolean hasReadAReloadedTable(Database database) throws SQLException {
    // The catalog's rows are those of the snapshot, while the function knows the present file.
    String sql =
        """
        SELECT 1 FROM pg_locks LEFT JOIN pg_class ON pg_class.oid = relation
        WHERE pid = pg_backend_pid() AND locktype = 'relation'
          AND (pg_class.oid IS NULL OR relfilenode NOT IN (0, pg_relation_filenode(relation)))
        """;
    return !database.texts(sql).isEmpty();
  }

  @Override
  public Fault faultOf(SQLException failure) {
    String state = requireNonNullElse(failure.getSQLState(), "");
    if (CONTENTION_STATES.matcher(state).lookingAt()) {
      return Fault.CONTENTION;
    }
    return ROW_STATES.matcher(state).lookingAt() ? Fault.ROW : Fault.TARGET;
  }

  /** A result names a domain's base type, but not that of an array's elements. */
  @Override
  public Optional<Decoder> decoder(Database database, ResultSetMetaData result, int position)
      throws SQLException {
    String typeName = result.getColumnTypeName(position);
    return typeName.equals("money") || result.getColumnType(position) == Types.ARRAY
        ? Money.of(database, typeName).map(Money::decoder)
        : Optional.empty();
  }

  /** Outside UTC, a time's text may have an offset with seconds, or the year 10000. */
  @Override
  public Value read(ResultSet row, int position, String typeName, FieldType type, ZoneId zone)
      throws SQLException {
    Value value = SqlTypes.read(row, position, typeName, type, zone);
    if (value instanceof Value.Text && typeName.equals("timestamptz")) {
      OffsetDateTime inUtc = row.getObject(position, OffsetDateTime.class);
      if (inUtc.getYear() > 0 && inUtc.getYear() <= LAST_YEAR) {
        return new Value.Timestamp(inUtc.toInstant());
      }
    }
    return value;
  }
}
