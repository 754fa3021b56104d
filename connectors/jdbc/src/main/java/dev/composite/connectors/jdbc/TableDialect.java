package dev.composite.connectors.jdbc;

import dev.composite.config.connection.ResolvedConnection;
import dev.composite.config.value.FieldType;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueException;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What differs between the databases in setting up and writing a bound table. */
interface TableDialect {
  /** Writes many rows in one statement, without looking them up. It cannot say which is refused. */
  interface BulkWrites {
    /** Takes the parameters of each row's insert, within a transaction. */
    void insert(List<List<@Nullable Object>> rows) throws SQLException;

    /**
     * Each row is the written columns, and then the key, the version and the sources. Returns the
     * keys of those that it has updated, which are only ones that the table had at no later
     * version.
     */
    Set<String> update(List<List<@Nullable Object>> rows) throws SQLException;

    /** As {@link #insert}, but only of keys that the table lacks. Returns how many it has taken. */
    int insertMissing(List<List<@Nullable Object>> rows) throws SQLException;

    /**
     * Each row is its link-broken record, and then the time, the version, the sources and the key.
     * Returns the keys of those that it has removed and recorded, which are only ones that were
     * live at no later version.
     */
    Set<String> remove(List<List<@Nullable Object>> rows) throws SQLException;

    Staging staging();
  }

  /**
   * Rows that other connections have left in the database, for the one transaction of their window.
   */
  interface Staging {
    /** Makes an empty place for them. Returns false if there can be none. */
    boolean prepare() throws SQLException;

    /** Takes the parameters of each row's insert. */
    void stage(String ticket, List<List<@Nullable Object>> rows) throws SQLException;

    /**
     * Moves those of a ticket into the table, and returns how many have arrived there. Those of a
     * load are not looked up.
     */
    long merge(String ticket, boolean isLoad) throws SQLException;

    /** Empties that place. Returns false if there is none. */
    boolean clear() throws SQLException;
  }

  static TableDialect of(Database database) {
    return database.dialect().tables(database);
  }

  Database database();

  default String quote(String name) {
    return database().dialect().quote(name);
  }

  default String quoteTable(String table) {
    return database().dialect().quoteTable(table);
  }

  default List<String> nameParts(String table) {
    return database().dialect().nameParts(table);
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
  List<TableColumn> describe(String table) throws SQLException;

  /** Throws a {@link ValueException} if the column cannot hold the value. */
  @Nullable Object parameter(Value value, TableColumn column, ZoneId zone);

  /** Empty if the table can only be written row by row. */
  default Optional<BulkWrites> bulkWrites(TableStatements sql) throws SQLException {
    return Optional.empty();
  }

  /**
   * The statements that would give the user what it lacks to write a table, as far as that can be
   * told.
   */
  default List<String> lackingGrants(BoundTable table, boolean exists) throws SQLException {
    return List.of();
  }

  /** Whether the table has triggers of the app's, which may skip or undo a write. */
  boolean hasTriggers(String table) throws SQLException;

  default boolean canRollBack(String table) throws SQLException {
    return true;
  }

  /**
   * What follows INSERT and UPDATE, so that a row which breaks a constraint is refused, whatever
   * the table says should happen then.
   */
  default String refuseConflicts(String table) throws SQLException {
    return "";
  }

  /** Whether several connections can write one table at the same time. */
  default boolean hasRowLocks() {
    return !lockingRead().isEmpty();
  }

  default String lockingRead() {
    return " FOR UPDATE";
  }

  /** Makes an insert do nothing where its key is taken. The column is any of the table's. */
  default String unlessPresent(String column) {
    return " ON CONFLICT DO NOTHING";
  }

  /** Indexes a column of an app's table, with the least locking, and as unique if it can be. */
  List<String> indexKey(String table, String column) throws SQLException;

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

  /** Whether a dump is being read in that creates its tables long before it fills them. */
  default boolean isBeingRestored() throws SQLException {
    return false;
  }

  /** Changes when the connection's address has come to name another database than the open one. */
  default String identity(ResolvedConnection connection) {
    return "";
  }

  /** Whether a column that is added to a table is always its last. */
  default boolean appendsColumns() {
    return true;
  }
}
