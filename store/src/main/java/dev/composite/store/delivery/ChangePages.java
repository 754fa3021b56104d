package dev.composite.store.delivery;

import dev.composite.store.StatementBatch;
import dev.composite.store.rows.StoredRow;
import java.util.List;
import org.jdbi.v3.core.Handle;

/** A table's changed rows, or its tombstones, as pages that any connection can read on its own. */
record ChangePages(long tableId, boolean removed) {
  /** The first row of a page. */
  record PageStart(long version, String key) {}

  private static final String STARTS =
      """
      SELECT version, row_key FROM (
        SELECT version, row_key, row_number() OVER (ORDER BY version, row_key) AS place
        FROM table_rows WHERE table_id = ? AND version > ? %s) AS changed
      WHERE (place - 1) %% ? = 0
      """;

  List<PageStart> startsAfter(Handle handle, long version) {
    return handle
        .select(STARTS.formatted(kind()), tableId, version, StatementBatch.SIZE)
        .map((row, context) -> new PageStart(row.getLong(1), row.getString(2)))
        .list();
  }

  List<StoredRow> read(Handle handle, PageStart start) {
    String page =
        " AND (version, row_key) >= (?, ?) ORDER BY version, row_key LIMIT " + StatementBatch.SIZE;
    return handle
        .select(StoredRow.SELECT + kind() + page, tableId, start.version(), start.key())
        .setFetchSize(0)
        .map(StoredRow::read)
        .list();
  }

  private String kind() {
    return removed ? " AND removed_at IS NOT NULL" : " AND removed_at IS NULL";
  }
}
