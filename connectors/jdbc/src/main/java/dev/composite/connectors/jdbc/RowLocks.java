package dev.composite.connectors.jdbc;

import dev.composite.spi.RowVersion;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** Locks a bound table's rows, and tells which of them the app keeps locked. */
record RowLocks(Database database, TableStatements sql, Contention contention) {
  /**
   * Within a transaction. Returns what the table has of the keys. MariaDB may scan the table for
   * many keys, and would then wait for a row that is not asked for.
   */
  Map<String, RowVersion> lock(List<String> keys, Batches batches) throws SQLException {
    if (!contention.isRecent()) {
      return TableIndex.lookUp(batches, sql::lock, keys);
    }
    Map<String, RowVersion> held = TableIndex.lookUp(batches, sql::lockFree, keys);
    held.putAll(TableIndex.lookUp(batches, sql::lock, lockedBeside(held, keys, batches)));
    return held;
  }

  List<String> lockedAmong(List<String> keys) throws SQLException {
    if (keys.isEmpty()) {
      return keys;
    }
    try (Batches batches = new Batches(database)) {
      return database.inTransaction(
          () -> lockedBeside(TableIndex.lookUp(batches, sql::lockFree, keys), keys, batches));
    }
  }

  private List<String> lockedBeside(
      Map<String, RowVersion> free, List<String> keys, Batches batches) throws SQLException {
    List<String> others = keys.stream().filter(key -> !free.containsKey(key)).toList();
    return List.copyOf(TableIndex.lookUp(batches, sql::lookUp, others).keySet());
  }
}
