package dev.composite.connectors.jdbc;

import static java.util.stream.Collectors.joining;

import dev.composite.config.connection.ResolvedConnection;
import dev.composite.config.value.FieldType;
import dev.composite.config.value.Value;
import java.sql.Driver;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What differs between the databases in connecting and reading. */
interface Dialect {
  /** Longer than PostgreSQL takes to find a deadlock. */
  int ROW_LOCK_SECONDS = 2;

  /**
   * For a connection that is lost while its server still answers others, which the watchdog cannot
   * tell from a slow statement. A query gets longer than a write.
   */
  int SILENCE_SECONDS_READING = 1_800;

  int SILENCE_SECONDS_WRITING = 300;

  /** What a failed write says about its rows. */
  enum Fault {
    /** One of them breaks a type or a constraint. */
    ROW,
    /** One of them is locked, or was in a deadlock. */
    CONTENTION,
    /** Nothing: any row would have failed. */
    TARGET
  }

  TableDialect tables(Database database);

  Driver driver();

  String url(ResolvedConnection connection);

  /** The driver's properties, unless the connection sets them. The timeout is for connecting. */
  Map<String, String> properties(boolean readOnly, Duration timeout);

  /** Makes a new session independent of the machine's and the server's settings. */
  void prepare(Database database, boolean readOnly) throws SQLException;

  /** Whether settings are made in each transaction, so that every statement needs one. */
  default boolean setsByTransaction() {
    return false;
  }

  /** The nearest that a session can be to a zone. */
  default ZoneId sessionZone(Database database, ZoneId wanted) throws SQLException {
    return wanted;
  }

  /** The first statements of a transaction that only reads. */
  List<String> beginRead(ZoneId sessionZone);

  /** What makes the transaction that is beginning see one state throughout. */
  default List<String> repeatableRead() {
    return List.of("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ");
  }

  /** Throws if the text has a second statement, which could leave the read-only transaction. */
  default void checkIsOneStatement(String sql) throws SQLException {}

  default String quote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  /** A table's schema, if it names one, and its own name. */
  default List<String> nameParts(String table) {
    return List.of(table.split("\\.", 2));
  }

  default String quoteTable(String table) {
    return nameParts(table).stream().map(this::quote).collect(joining("."));
  }

  default void bind(PreparedStatement statement, int position, @Nullable Object parameter)
      throws SQLException {
    statement.setObject(position, parameter);
  }

  default String beginWrite() {
    return "BEGIN";
  }

  /** Statements that check now what the commit would, each with its semicolon. */
  default String checkDeferredConstraints() {
    return "";
  }

  /**
   * Whether a table that the open transaction has read was truncated or replaced after that began.
   * It has then looked empty, though it never was.
   */
  default boolean hasReadAReloadedTable(Database database) throws SQLException {
    return false;
  }

  default boolean keepsTimesAsText() {
    return false;
  }

  /** Whether the server gives a type's times in the session's zone, and without saying so. */
  default boolean isInSessionZone(String typeName) {
    return false;
  }

  Fault faultOf(SQLException failure);

  /** Empty unless a result's column needs one. It then takes the place of {@link #read}. */
  default Optional<Decoder> decoder(Database database, ResultSetMetaData result, int position)
      throws SQLException {
    return Optional.empty();
  }

  /** Reads a cell of a type that {@link SqlTypes} has named. */
  default Value read(ResultSet row, int position, String typeName, FieldType type, ZoneId zone)
      throws SQLException {
    return SqlTypes.read(row, position, typeName, type, zone);
  }
}
