package dev.composite.connectors.jdbc;

import dev.composite.store.rows.StoredRow;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Rows that take over each other's unique values can be written in no order, so they all give
 * theirs up first. A row that is still refused then keeps its own, and the others try without it.
 */
record ValueExchange(Database database, Parking parking, Writer writer) {
  /** Each row that drops out may block one more, and a long chain of those frees nothing. */
  private static final int MOST_ROUNDS = 5;

  interface Writer {
    /** Within the open transaction. Returns the keys of the rows that it could not write. */
    Set<String> write(List<StoredRow> rows) throws SQLException;
  }

  /** Within a transaction, and for rows that the table has. Returns those that were written. */
  List<StoredRow> apply(List<StoredRow> candidates) throws SQLException {
    List<StoredRow> rows = candidates;
    for (int round = 0; round < MOST_ROUNDS && rows.size() > 1; round++) {
      Set<String> stuck = tryAll(rows);
      if (stuck.isEmpty()) {
        return rows;
      }
      rows = rows.stream().filter(row -> !stuck.contains(row.key())).toList();
    }
    return List.of();
  }

  /** Nothing has changed, unless no key is returned. */
  private Set<String> tryAll(List<StoredRow> rows) throws SQLException {
    Set<String> stuck = new HashSet<>();
    try {
      database.inTransaction(
          () -> {
            parking.park(rows);
            writeOrHalve(rows, stuck);
            if (!stuck.isEmpty()) {
              throw new SkippedWriteException();
            }
            return true;
          });
    } catch (SQLException failure) {
      rethrowUnlessOfARow(failure);
      if (stuck.isEmpty()) {
        rows.forEach(row -> stuck.add(row.key()));
      }
    }
    return stuck;
  }

  private void writeOrHalve(List<StoredRow> rows, Set<String> stuck) throws SQLException {
    try {
      stuck.addAll(database.inTransaction(() -> writer.write(rows)));
    } catch (SQLException failure) {
      rethrowUnlessOfARow(failure);
      if (rows.size() == 1) {
        stuck.add(rows.get(0).key());
      } else {
        writeOrHalve(rows.subList(0, rows.size() / 2), stuck);
        writeOrHalve(rows.subList(rows.size() / 2, rows.size()), stuck);
      }
    }
  }

  private void rethrowUnlessOfARow(SQLException failure) throws SQLException {
    if (SkippedWriteException.faultOf(failure, database.dialect()) != Dialect.Fault.ROW) {
      throw failure;
    }
  }
}
