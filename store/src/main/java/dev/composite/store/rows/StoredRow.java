package dev.composite.store.rows;

import static java.util.Objects.requireNonNull;

import dev.composite.config.table.TableRow;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueJson;
import dev.composite.store.LongTexts;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import org.jdbi.v3.core.statement.StatementContext;
import org.jspecify.annotations.Nullable;

/**
 * A key's latest row, or its tombstone.
 *
 * @param cells as in a {@link TableRow}; of a removed row, the last that it had
 * @param contributingSources a JSON array of aliases
 * @param removedAt null while the table has the row
 */
public record StoredRow(
    String key,
    String cells,
    long version,
    String contributingSources,
    @Nullable Instant removedAt) {
  static final String COLUMNS =
      "SELECT row_key, cells, version, contributing_sources, removed_at FROM table_rows";

  /** The removal of a row that a target has and the store knows nothing of. */
  public static StoredRow ghost(String key, long version) {
    return new StoredRow(key, "{}", version, "[]", Instant.ofEpochMilli(version));
  }

  public boolean isRemoved() {
    return removedAt != null;
  }

  public StoredRow atVersion(long other) {
    return new StoredRow(key, cells, other, contributingSources, removedAt);
  }

  /** For any query whose second column is the cells. */
  static String cellsOf(ResultSet row) throws SQLException {
    return requireNonNull(LongTexts.read(row, 2));
  }

  public List<String> aliases() {
    return ValueJson.parseArray(contributingSources).stream().map(Value::text).toList();
  }

  static StoredRow read(ResultSet row, StatementContext context) throws SQLException {
    Instant removedAt = row.getObject(5) == null ? null : Instant.ofEpochMilli(row.getLong(5));
    return new StoredRow(
        row.getString(1), cellsOf(row), row.getLong(3), row.getString(4), removedAt);
  }
}
