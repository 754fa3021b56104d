package dev.composite.connectors.jdbc;

import static dev.composite.connectors.jdbc.PageStatements.keysOf;
import static dev.composite.connectors.jdbc.PageStatements.without;

import dev.composite.spi.Bisection;
import dev.composite.spi.TargetRow;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Rows that take over each other's unique values can be written in no order, so they all give
 * theirs up first. A row that is still refused then keeps its own, and the others try without it.
 */
record ValueExchange(Database database, TableStatements sql, PageStatements pages) {
  /** Each row that drops out may block one more, and a long chain of those frees nothing. */
  private static final int MOST_ROUNDS = 5;

  /** Within a transaction. Returns the rows that were written. */
  List<TargetRow> apply(List<TargetRow> candidates) throws SQLException {
    Set<String> held = pages.lock(keysOf(candidates)).keySet();
    List<TargetRow> rows =
        candidates.stream().filter(row -> !row.removed() && held.contains(row.key())).toList();
    if (rows.size() < 2) {
      return List.of();
    }
    UniquePlaceholders placeholders = new UniquePlaceholders(database, sql);
    for (int round = 0;
        round < MOST_ROUNDS && rows.size() > 1 && placeholders.isPossible();
        round++) {
      Set<String> stuck = tryAll(rows, placeholders);
      if (stuck.isEmpty()) {
        return rows;
      }
      rows = without(stuck, rows);
    }
    return List.of();
  }

  /** Nothing has changed, unless no key is returned. */
  private Set<String> tryAll(List<TargetRow> rows, UniquePlaceholders placeholders)
      throws SQLException {
    Set<String> stuck = new HashSet<>();
    try {
      database.inTransaction(
          () -> {
            placeholders.assign(rows);
            Bisection.write(rows, some -> attempt(some, stuck), (row, why) -> stuck.add(row.key()));
            if (!stuck.isEmpty()) {
              throw new SkippedWriteException();
            }
            return true;
          });
    } catch (SQLException failure) {
      rethrowUnlessOfARow(failure);
      if (stuck.isEmpty()) {
        stuck.addAll(keysOf(rows));
      }
    }
    return stuck;
  }

  private Optional<SQLException> attempt(List<TargetRow> rows, Set<String> stuck)
      throws SQLException {
    try {
      stuck.addAll(database.inTransaction(() -> pages.write(rows)).keySet());
      return Optional.empty();
    } catch (SQLException failure) {
      rethrowUnlessOfARow(failure);
      return Optional.of(failure);
    }
  }

  private void rethrowUnlessOfARow(SQLException failure) throws SQLException {
    if (SkippedWriteException.faultOf(failure, database.dialect()) != Dialect.Fault.ROW) {
      throw failure;
    }
  }
}
