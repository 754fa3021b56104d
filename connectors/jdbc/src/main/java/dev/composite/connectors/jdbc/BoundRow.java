package dev.composite.connectors.jdbc;

import dev.composite.store.rows.StoredRow;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** What a bound table has under a key. */
record BoundRow(String key, long version, boolean removed) {
  static BoundRow read(ResultSet row) throws SQLException {
    return new BoundRow(row.getString(1), row.getLong(2), row.getBoolean(3));
  }

  /** What the table has once a row has been written. */
  static BoundRow of(StoredRow row) {
    return new BoundRow(row.key(), row.version(), row.isRemoved());
  }

  /** The function gives one of the look-ups of {@link TableStatements}, for a number of keys. */
  static Map<String, BoundRow> lookUp(Batches batches, IntFunction<String> sql, List<String> keys)
      throws SQLException {
    Map<String, BoundRow> found = new HashMap<>();
    if (!keys.isEmpty()) {
      batches
          .query(sql.apply(keys.size()), keys, BoundRow::read)
          .forEach(row -> found.put(row.key(), row));
    }
    return found;
  }

  /** Whether a table that holds the other row, or none, has taken this one or a later one. */
  boolean isReachedBy(@Nullable BoundRow held) {
    if (held == null) {
      return removed;
    }
    return held.version > version || (removed ? held.removed : equals(held));
  }
}
