package dev.composite.connectors.jdbc;

import static java.util.stream.Collectors.joining;

import dev.composite.spi.VersionChecksum;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** The SQL that reads and writes one bound table. Names are quoted, and values are parameters. */
final class TableStatements {
  private final TableDialect dialect;
  private final BoundTable target;
  private final TableShape shape;
  private final String table;
  private final String onConflict;
  private final String key;
  private final String version;
  private final String removedAt;

  private final List<String> written;

  TableStatements(Database database, BoundTable target, TableShape shape) throws SQLException {
    dialect = TableDialect.of(database);
    onConflict = dialect.refuseConflicts(target.name());
    this.target = target;
    this.shape = shape;
    table = dialect.quoteTable(target.name());
    key = column(Bookkeeping.KEY);
    version = column(Bookkeeping.VERSION);
    removedAt = column(Bookkeeping.REMOVED_AT);
    written = shape.columnsOfARow().stream().map(dialect::quote).toList();
  }

  BoundTable target() {
    return target;
  }

  TableShape shape() {
    return shape;
  }

  /** Gives each row's key and version, and whether it is removed. */
  String lookUp(int keys) {
    return selectHeld() + key + " IN " + parameters(keys);
  }

  /** As {@link #lookUp}, and locks the rows. */
  String lock(int keys) {
    return lookUp(keys) + dialect.lockingRead();
  }

  /** As {@link #lock}, without the rows that others have locked. */
  String lockFree(int keys) {
    return lock(keys) + " SKIP LOCKED";
  }

  /** As {@link #lookUp}, for the rows with the highest versions. */
  String newest(int limit) {
    return selectHeld()
        + "%s IS NOT NULL AND %s IS NOT NULL ORDER BY %2$s DESC LIMIT %s"
            .formatted(key, version, limit);
  }

  /** Gives the written columns, which end with the key, the version and the sources. */
  String values(int keys) {
    return selectWritten() + key + " IN " + parameters(keys);
  }

  /** Fails if the table or a written column has gone. */
  String readNothing() {
    return selectWritten() + "1 = 0";
  }

  /** Takes the condition's parameter, and then the key. */
  String evaluate(String condition) {
    return "SELECT %s FROM %s WHERE %s = ?".formatted(condition, table, key);
  }

  /** Takes the value, and then the key. */
  String assign(TableColumn column) {
    return "UPDATE%s %s SET %s = ? WHERE %s = ?"
        .formatted(onConflict, table, dialect.quote(column.name()), key);
  }

  String greatest(TableColumn column) {
    return "SELECT max(%s) FROM %s".formatted(dialect.quote(column.name()), table);
  }

  /** As {@link #lookUp}, for a page of the rows that are not removed, after a key. */
  String liveAfter(int limit) {
    return selectHeld()
        + "%s > ? AND %s IS NULL ORDER BY %s LIMIT %s".formatted(key, removedAt, key, limit);
  }

  String anyRow() {
    return selectHeld() + key + " IS NOT NULL LIMIT 1";
  }

  String checksum() {
    return "SELECT count(*), coalesce(sum(%s %% %s), 0) FROM %s WHERE %s IS NOT NULL AND %s IS NULL"
        .formatted(version, VersionChecksum.MODULUS, table, key, removedAt);
  }

  /** Changes nothing, but fails or waits as any write would. */
  String writeNothing() {
    return "UPDATE " + table + " SET " + version + " = " + version + " WHERE 1 = 0";
  }

  /** Takes the written columns, and then the defaults. */
  String insert() {
    return "INSERT%s INTO %s VALUES %s"
        .formatted(
            onConflict, tableAndColumns(), parameters(written.size() + target.defaults().size()));
  }

  /** The table's names for the columns of {@link #insert}. */
  List<String> insertedColumns() {
    return Stream.concat(
            shape.columnsOfARow().stream(),
            target.defaults().keySet().stream().map(name -> shape.table().get(name).name()))
        .toList();
  }

  String tableAndColumns() {
    return insertedColumns().stream().map(dialect::quote).collect(joining(", ", table + " (", ")"));
  }

  /** Takes the written columns, and then the key that the row has now. */
  String update() {
    return assignWritten() + key + " = ?";
  }

  /** Takes the values of {@code matchOn}, and gives the keys of the rows that may be adopted. */
  String adoptable() {
    return "SELECT %s FROM %s WHERE %s AND (%s IS NULL OR %s IS NOT NULL) ORDER BY %s DESC"
        .formatted(key, table, matching(), key, removedAt, version);
  }

  /** Takes the written columns, and then the values of {@code matchOn}. */
  String adopt() {
    return assignWritten() + matching() + " AND " + key + " IS NULL";
  }

  /** Takes the time, the version, the sources and the key. */
  String mark() {
    return "UPDATE %s SET %s = ?, %s = ?, %s = ? WHERE %s = ?"
        .formatted(table, removedAt, version, column(Bookkeeping.SOURCES), key);
  }

  String delete() {
    return "DELETE FROM " + table + " WHERE " + key + " = ?";
  }

  /** Takes the key, the composite, the version and the time. */
  String insertEvent() {
    List<String> columns = eventColumns();
    return "INSERT INTO %s VALUES %s%s"
        .formatted(
            eventsAndColumns(), parameters(columns.size()), dialect.unlessPresent(columns.get(0)));
  }

  List<String> eventColumns() {
    return Bookkeeping.OF_AN_EVENT.stream().map(name -> shape.events().get(name).name()).toList();
  }

  String eventsAndColumns() {
    return eventColumns().stream()
        .map(dialect::quote)
        .collect(joining(", ", dialect.quoteTable(target.events()) + " (", ")"));
  }

  private String selectHeld() {
    return "SELECT %s, %s, %s IS NOT NULL FROM %s WHERE ".formatted(key, version, removedAt, table);
  }

  /** SQLite would take the bare name of a column that has gone for text. */
  private String selectWritten() {
    return "SELECT %s FROM %s AS held WHERE "
        .formatted(written.stream().map("held."::concat).collect(joining(", ")), table);
  }

  private String assignWritten() {
    return "UPDATE%s %s SET %s%s = NULL WHERE "
        .formatted(
            onConflict,
            table,
            written.stream().map(name -> name + " = ?, ").collect(joining()),
            removedAt);
  }

  private String matching() {
    return target.matchOn().stream().map(name -> column(name) + " = ?").collect(joining(" AND "));
  }

  private String column(String name) {
    return dialect.quote(shape.table().get(name).name());
  }

  private static String parameters(int count) {
    return "(" + String.join(", ", Collections.nCopies(count, "?")) + ")";
  }
}
