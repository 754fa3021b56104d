package dev.composite.connectors.jdbc;

import static java.util.stream.Collectors.joining;

import dev.composite.config.plan.Target;
import dev.composite.store.Outbox;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** The SQL that reads and writes one bound table. Names are quoted, and values are parameters. */
final class TableStatements {
  private final Dialect dialect;
  private final Target.Table target;
  private final TableShape shape;
  private final String table;
  private final String key;
  private final String version;
  private final String removedAt;

  /** The composite's columns, and then the key, the version and the sources. */
  private final List<String> written = new ArrayList<>();

  TableStatements(Dialect dialect, Target.Table target, TableShape shape) {
    this.dialect = dialect;
    this.target = target;
    this.shape = shape;
    table = dialect.quoteTable(target.name());
    key = column(Bookkeeping.KEY);
    version = column(Bookkeeping.VERSION);
    removedAt = column(Bookkeeping.REMOVED_AT);
    shape.written().forEach(index -> written.add(dialect.quote(shape.columnOf(index).name())));
    written.addAll(List.of(key, version, column(Bookkeeping.SOURCES)));
  }

  /** Gives each row's key and version, and whether it is removed. */
  String lookUp(int keys, boolean locking) {
    return selectHeld() + key + " IN " + parameters(keys) + (locking ? dialect.lockingRead() : "");
  }

  /** As {@link #lookUp}, for a page of the rows that are not removed, after a key. */
  String liveAfter(int limit) {
    return selectHeld()
        + key
        + " > ? AND "
        + removedAt
        + " IS NULL ORDER BY "
        + key
        + " LIMIT "
        + limit;
  }

  String anyRow() {
    return selectHeld() + key + " IS NOT NULL LIMIT 1";
  }

  String checksum() {
    return "SELECT count(*), coalesce(sum("
        + version
        + " % "
        + Outbox.CHECKSUM_MODULUS
        + "), 0) FROM "
        + table
        + " WHERE "
        + key
        + " IS NOT NULL AND "
        + removedAt
        + " IS NULL";
  }

  /** Changes nothing, but fails or waits as any write would. */
  String writeNothing() {
    return "UPDATE " + table + " SET " + version + " = " + version + " WHERE 1 = 0";
  }

  /** Takes the written columns, and then the defaults. */
  String insert() {
    return "INSERT INTO "
        + tableAndColumns()
        + " VALUES "
        + parameters(written.size() + target.defaults().size());
  }

  /** The columns are those of {@link #insert}. */
  String tableAndColumns() {
    return Stream.concat(written.stream(), target.defaults().keySet().stream().map(this::column))
        .collect(joining(", ", table + " (", ")"));
  }

  /** Takes the written columns, and then the key that the row has now. */
  String update() {
    return assignWritten() + key + " = ?";
  }

  /** Takes the values of {@code matchOn}, and gives the keys of the rows that may be adopted. */
  String adoptable() {
    return "SELECT "
        + key
        + " FROM "
        + table
        + " WHERE "
        + matching()
        + " AND ("
        + key
        + " IS NULL OR "
        + removedAt
        + " IS NOT NULL) ORDER BY "
        + version
        + " DESC";
  }

  /** Takes the written columns, and then the values of {@code matchOn}. */
  String adopt() {
    return assignWritten() + matching() + " AND " + key + " IS NULL";
  }

  /** Takes the time, the version, the sources and the key. */
  String mark() {
    return "UPDATE "
        + table
        + " SET "
        + removedAt
        + " = ?, "
        + version
        + " = ?, "
        + column(Bookkeeping.SOURCES)
        + " = ? WHERE "
        + key
        + " = ?";
  }

  String delete() {
    return "DELETE FROM " + table + " WHERE " + key + " = ?";
  }

  /** Takes the key, the composite, the version and the time. */
  String insertEvent() {
    List<String> columns =
        Bookkeeping.OF_AN_EVENT.stream().map(name -> shape.events().get(name).name()).toList();
    return "INSERT INTO "
        + dialect.quoteTable(target.events())
        + " ("
        + columns.stream().map(dialect::quote).collect(joining(", "))
        + ") VALUES "
        + parameters(columns.size())
        + dialect.unlessPresent(columns.get(0));
  }

  private String selectHeld() {
    return "SELECT "
        + key
        + ", "
        + version
        + ", "
        + removedAt
        + " IS NOT NULL FROM "
        + table
        + " WHERE ";
  }

  private String assignWritten() {
    return "UPDATE "
        + table
        + " SET "
        + written.stream().map(name -> name + " = ?, ").collect(joining())
        + removedAt
        + " = NULL WHERE ";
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
