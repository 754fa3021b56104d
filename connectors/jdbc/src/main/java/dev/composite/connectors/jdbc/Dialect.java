package dev.composite.connectors.jdbc;

import static java.util.stream.Collectors.joining;

import dev.composite.config.connection.ResolvedConnection;
import dev.composite.config.value.FieldType;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueException;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What differs between the databases. */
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

  String driver();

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
  default ZoneId sessionZone(ZoneId wanted) {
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

  /** Why a table or a column cannot have a name, as a clause. */
  Optional<String> nameProblem(String name);

  /** Equal for two names that one table cannot both have. */
  default String identityOf(String column) {
    return column.toLowerCase(Locale.ROOT);
  }

  String columnType(FieldType type);

  /** Short text that is compared exactly. */
  String keyType();

  /** Empty if there is no such table. */
  List<TableColumn> describe(Database database, String table) throws SQLException;

  /** Throws a {@link ValueException} if the column cannot hold the value. */
  @Nullable Object parameter(Value value, TableColumn column, ZoneId zone);

  default void bind(PreparedStatement statement, int position, @Nullable Object parameter)
      throws SQLException {
    statement.setObject(position, parameter);
  }

  /** Empty if the table can only be written by statements. */
  default Optional<BulkInsert> bulkInsert(Database database, String table, String tableAndColumns)
      throws SQLException {
    return Optional.empty();
  }

  /** Empty if the table's rows can only be updated one by one. */
  default Optional<SetUpdate> setUpdate(Database database, String table, TableShape shape)
      throws SQLException {
    return Optional.empty();
  }

  /**
   * The statements that would give the user what it lacks to write a table, as far as that can be
   * told.
   */
  default List<String> lackingGrants(Database database, BoundTable table, boolean exists)
      throws SQLException {
    return List.of();
  }

  /** Whether the table has triggers of the app's, which may skip or undo a write. */
  boolean hasTriggers(Database database, String table) throws SQLException;

  default boolean canRollBack(Database database, String table) throws SQLException {
    return true;
  }

  /**
   * What follows INSERT and UPDATE, so that a row which breaks a constraint is refused, whatever
   * the table says should happen then.
   */
  default String refuseConflicts(Database database, String table) throws SQLException {
    return "";
  }

  /** Whether several connections can write one table at the same time. */
  default boolean hasRowLocks() {
    return true;
  }

  default String beginWrite() {
    return "BEGIN";
  }

  /** Statements that check now what the commit would, each with its semicolon. */
  default String checkDeferredConstraints() {
    return "";
  }

  default String lockingRead() {
    return " FOR UPDATE";
  }

  /** Makes an insert do nothing where its key is taken. The column is any of the table's. */
  default String unlessPresent(String column) {
    return " ON CONFLICT DO NOTHING";
  }

  /** Indexes a column of an app's table, with the least locking, and as unique if it can be. */
  List<SchemaChange> indexKey(Database database, String table, String column) throws SQLException;

  /** Whether a statement failed only for want of a right, so that another user could run it. */
  boolean isDenied(SQLException failure);

  /** Whether a row was refused because another has its value. */
  boolean isDuplicate(SQLException failure);

  default Optional<Rounding> rounding(TableColumn column) {
    return Rounding.of(column);
  }

  /**
   * A condition that is true if a column holds what writing the one parameter would put there.
   * Empty if the column keeps a value just as it is given.
   */
  Optional<String> holds(TableColumn column);

  /**
   * Whether a table that the open transaction has read was truncated or replaced after that began.
   * It has then looked empty, though it never was.
   */
  default boolean hasReadAReloadedTable(Database database) throws SQLException {
    return false;
  }

  /** Whether a dump is being read in that creates its tables long before it fills them. */
  default boolean isBeingRestored(Database database) throws SQLException {
    return false;
  }

  /** Changes when the connection's address has come to name another database than the open one. */
  default String identity(ResolvedConnection connection) {
    return "";
  }

  default boolean keepsTimesAsText() {
    return false;
  }

  /** Whether a column that is added to a table is always its last. */
  default boolean appendsColumns() {
    return true;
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
