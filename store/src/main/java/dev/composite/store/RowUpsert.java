package dev.composite.store;

import dev.composite.config.table.TableRow;
import org.jspecify.annotations.Nullable;

/**
 * A row or a tombstone, as a fold writes it.
 *
 * @param contributingSources a JSON array, or {@link #UNCHANGED}
 * @param removedAt in milliseconds since 1970; null for a live row
 */
public record RowUpsert(
    String key, TableRow row, String contributingSources, long version, @Nullable Long removedAt) {
  /** The row keeps its version and its contributing sources, as no reader sees a change. */
  public static final String UNCHANGED = "";

  private static final String INSERT =
      """
      INSERT INTO table_rows (table_id, row_key, cells, winner_sources, all_sources,
                              contributing_sources, version, removed_at)
      """;

  private static final String ON_CONFLICT =
      """
      ON CONFLICT (table_id, row_key) DO UPDATE SET
        cells = excluded.cells, winner_sources = excluded.winner_sources,
        all_sources = excluded.all_sources, removed_at = excluded.removed_at,
        contributing_sources =
          coalesce(nullif(excluded.contributing_sources, ''), table_rows.contributing_sources),
        version = CASE excluded.contributing_sources WHEN '' THEN table_rows.version ELSE excluded.version END
      """;

  /** The statement for rows that come from a query, or from VALUES. */
  static String statement(String rows, boolean isEmpty) {
    return INSERT + rows + (isEmpty ? "" : " " + ON_CONFLICT);
  }
}
