package dev.composite.connectors.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.composite.config.value.Value;
import dev.composite.connectors.jdbc.LogPosition.LastTransaction;
import dev.composite.connectors.jdbc.TableFacts.Relation;
import dev.composite.spi.TransactionLog;
import dev.composite.spi.TransactionLog.ChangeListener;
import dev.composite.spi.TransactionLog.SnapshotNeeded;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decodes version 1 of {@code pgoutput}'s messages, which has only transactions that have
 * committed, each in one piece.
 */
final class PgOutput {
  private static final int UNUSED = -1;

  /** Where each of a relation's columns goes in one source's rows. */
  private record RelationRoute(int table, boolean isWholeTable, List<Integer> fields) {}

  /** A cell is its text, null for a NULL, or {@link #LEFT_OUT}. */
  private static final Object LEFT_OUT = new Object();

  private final List<FollowedTable> tables;
  private final Map<Integer, List<RelationRoute>> routes = new HashMap<>();
  private final Predicate<LastTransaction> isNew;
  private final Database.SqlWork onUnknownTable;
  private boolean isInTransaction;
  private boolean isWanted;

  /** Only new transactions are passed on. An unknown table may be a new partition with rows. */
  PgOutput(
      List<FollowedTable> tables,
      Predicate<LastTransaction> isNew,
      Database.SqlWork onUnknownTable) {
    this.tables = tables;
    this.isNew = isNew;
    this.onUnknownTable = onUnknownTable;
  }

  boolean isInTransaction() {
    return isInTransaction;
  }

  /** Throws a {@link SnapshotNeeded} if a table's columns in use are not as they were. */
  void decode(ByteBuffer message, ChangeListener changes) throws SQLException {
    switch (message.get()) {
      case 'B' -> readBegin(message);
      case 'C' -> isInTransaction = false;
      case 'R' -> readRelation(message);
      case 'I', 'U', 'D' -> readChange(message, changes);
      case 'T' -> readTruncation(message, changes);
      default -> {} // A type or an origin.
    }
  }

  private record RelationColumn(String name, long type, int modifier) {}

  private void readBegin(ByteBuffer message) {
    isInTransaction = true;
    isWanted =
        isNew.test(new LastTransaction(message.getLong(), message.getLong(), message.getInt()));
  }

  private void readRelation(ByteBuffer message) throws SQLException {
    int oid = message.getInt();
    readName(message); // Its schema.
    readName(message);
    boolean logsWholeRows = message.get() == 'f';
    List<RelationColumn> columns = new ArrayList<>();
    for (int left = message.getShort(); left > 0; left--) {
      message.get(); // Its flags.
      columns.add(
          new RelationColumn(
              readName(message), Integer.toUnsignedLong(message.getInt()), message.getInt()));
    }
    List<RelationRoute> found = new ArrayList<>();
    for (int table = 0; table < tables.size(); table++) {
      for (Relation part : tables.get(table).facts().relations()) {
        if (part.oid() == Integer.toUnsignedLong(oid)) {
          found.add(route(table, part, columns, logsWholeRows));
        }
      }
    }
    if (routes.put(oid, found) == null && found.isEmpty()) {
      onUnknownTable.run();
    }
  }

  private RelationRoute route(
      int number, Relation part, List<RelationColumn> columns, boolean logsWholeRows) {
    FollowedTable table = tables.get(number);
    Set<RelationColumn> expected =
        table.used().stream()
            .map(table.facts().columns()::get)
            .map(column -> new RelationColumn(column.name(), column.type(), column.modifier()))
            .collect(Collectors.toSet());
    Set<RelationColumn> found =
        columns.stream()
            .filter(column -> table.usesColumn().test(column.name()))
            .collect(Collectors.toSet());
    if (!found.equals(expected) || logsWholeRows != part.logsWholeRows()) {
      String names =
          Stream.concat(expected.stream(), found.stream())
              .filter(column -> expected.contains(column) != found.contains(column))
              .map(column -> "the column `" + column.name() + "`")
              .distinct()
              .sorted()
              .collect(joining(" and "));
      throw new SnapshotNeeded(
          (names.isEmpty() ? "the identity" : names)
              + " of "
              + table.facts().root().name()
              + " changed");
    }
    return new RelationRoute(
        number,
        part.equals(table.facts().root()),
        columns.stream()
            .map(column -> found.contains(column) ? table.names().indexOf(column.name()) : UNUSED)
            .toList());
  }

  private void readChange(ByteBuffer message, ChangeListener changes) {
    boolean isInsert = message.get(message.position() - 1) == 'I';
    List<RelationRoute> wanted = routes.getOrDefault(message.getInt(), List.of());
    if (wanted.isEmpty() || !isWanted) {
      return;
    }
    byte kind = message.get();
    @Nullable Object[] first = readTuple(message);
    boolean hasOld = kind != 'N';
    @Nullable Object @Nullable [] after =
        hasOld ? message.hasRemaining() && message.get() == 'N' ? readTuple(message) : null : first;
    for (RelationRoute route : wanted) {
      List<Value> before = isInsert ? null : row(route, first, null);
      // An update that keeps the identity has no old row, and an old key has nothing but the key.
      changes.change(
          route.table(), before, after == null ? null : row(route, after, hasOld ? first : null));
    }
  }

  private void readTruncation(ByteBuffer message, ChangeListener changes) {
    int count = message.getInt();
    message.get(); // Its options.
    for (; count > 0 && isWanted; count--) {
      for (RelationRoute route : routes.getOrDefault(message.getInt(), List.of())) {
        if (!route.isWholeTable()) {
          String name = tables.get(route.table()).facts().root().name();
          throw new SnapshotNeeded("a partition of " + name + " was truncated");
        }
        changes.truncate(route.table());
      }
    }
  }

  /** A large value that is not NULL is left out of a new row, and may be in the old one. */
  private List<Value> row(
      RelationRoute route, @Nullable Object[] cells, @Nullable Object @Nullable [] old) {
    FollowedTable table = tables.get(route.table());
    Value[] row = table.emptyRow();
    for (int column = 0; column < cells.length; column++) {
      int field = route.fields().get(column);
      Object cell =
          LEFT_OUT.equals(cells[column]) && old != null && old[column] != null
              ? old[column]
              : cells[column];
      if (field != UNUSED && cell != null) {
        row[field] =
            cell instanceof String text
                ? table.columns().parse(field, text)
                : TransactionLog.UNCHANGED;
      }
    }
    return Arrays.asList(row);
  }

  private static @Nullable Object[] readTuple(ByteBuffer message) {
    @Nullable Object[] cells = new Object[message.getShort()];
    for (int column = 0; column < cells.length; column++) {
      cells[column] =
          switch (message.get()) {
            case 't' -> readText(message, message.getInt());
            case 'u' -> LEFT_OUT;
            default -> null;
          };
    }
    return cells;
  }

  private static String readName(ByteBuffer message) {
    int length = 0;
    while (message.get(message.position() + length) != 0) {
      length++;
    }
    String name = readText(message, length);
    message.get();
    return name;
  }

  private static String readText(ByteBuffer message, int bytes) {
    byte[] text = new byte[bytes];
    message.get(text);
    return new String(text, UTF_8);
  }
}
