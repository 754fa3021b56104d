package dev.composite.store;

import dev.composite.config.table.TableRow;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/** Writes the rows of one version, within its commit. No key comes twice. */
public interface RowUpserts {
  String TABLE_AND_COLUMNS =
      """
      table_rows (table_id, row_key, cells, winner_sources, all_sources,
                  contributing_sources, version, removed_at)
      """;

  String ON_CONFLICT =
      """
      ON CONFLICT (table_id, row_key) DO UPDATE SET
        cells = excluded.cells, winner_sources = excluded.winner_sources,
        all_sources = excluded.all_sources, removed_at = excluded.removed_at,
        contributing_sources =
          coalesce(nullif(excluded.contributing_sources, ''), table_rows.contributing_sources),
        version = CASE excluded.contributing_sources WHEN '' THEN table_rows.version ELSE excluded.version END
      """;

  /**
   * What all the rows have in common.
   *
   * @param isFirst whether the table has no row or tombstone yet
   */
  record NewVersion(long tableId, long number, Instant at, boolean isFirst) {
    String onConflict() {
      return isFirst ? "" : ON_CONFLICT;
    }
  }

  /**
   * A row or a tombstone.
   *
   * @param contributingSources a JSON array, or {@link #UNCHANGED}
   */
  record UpsertedRow(String key, TableRow row, String contributingSources, boolean isRemoved) {
    /** The row keeps its version and its contributing sources, as no reader sees a change. */
    public static final String UNCHANGED = "";
  }

  /** How other connections hand rows to the commit, which alone can make them visible. */
  interface Segments {
    /** Must come first in each of their transactions. */
    void begin(Handle other);

    void stage(Handle other, List<UpsertedRow> rows);

    /** Writes all that they have staged and committed. */
    void merge();
  }

  void write(List<UpsertedRow> rows);

  /** Empty if the database has one writer at a time. */
  Optional<Segments> segments();
}
