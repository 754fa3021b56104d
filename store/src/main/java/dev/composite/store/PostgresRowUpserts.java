package dev.composite.store;

import java.util.List;
import org.jdbi.v3.core.Handle;

/** Sends rows as one array for each column. */
final class PostgresRowUpserts {
  /** An array may have a gigabyte, and a row many megabytes. */
  private static final int CHARACTERS_A_STATEMENT = 4 << 20;

  private static final String ROWS =
      """
      SELECT ?, unnest(CAST(? AS text[])), unnest(CAST(? AS text[])), unnest(CAST(? AS bigint[])),
        unnest(CAST(? AS bigint[])), unnest(CAST(? AS text[])), unnest(CAST(? AS bigint[])),
        unnest(CAST(? AS bigint[]))
      """;

  private PostgresRowUpserts() {}

  static void write(Handle handle, long tableId, List<RowUpsert> rows, boolean isEmpty) {
    int start = 0;
    long characters = 0;
    for (int end = 1; end <= rows.size(); end++) {
      characters += rows.get(end - 1).row().cells().length();
      if (characters >= CHARACTERS_A_STATEMENT || end == rows.size()) {
        try (StatementBatch statement =
            new StatementBatch(handle, RowUpsert.statement(ROWS, isEmpty))) {
          statement.add(arguments(tableId, rows.subList(start, end)));
        }
        start = end;
        characters = 0;
      }
    }
  }

  private static Object[] arguments(long tableId, List<RowUpsert> rows) {
    return new Object[] {
      tableId,
      rows.stream().map(row -> StatementBatch.storable(row.key())).toArray(String[]::new),
      rows.stream().map(row -> StatementBatch.storable(row.row().cells())).toArray(String[]::new),
      rows.stream().mapToLong(row -> row.row().winnerSources()).toArray(),
      rows.stream().mapToLong(row -> row.row().allSources()).toArray(),
      rows.stream().map(RowUpsert::contributingSources).toArray(String[]::new),
      rows.stream().mapToLong(RowUpsert::version).toArray(),
      rows.stream().map(RowUpsert::removedAt).toArray(Long[]::new)
    };
  }
}
