package dev.composite.store;

import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.jdbi.v3.core.Handle;

/**
 * Sends rows as one array for each column. The commit's own connection writes them at once. Any
 * other leaves its arrays as one row of {@code row_segments}, from where the commit has the server
 * merge them. Connections cannot share a transaction, so otherwise a reader would see half of a
 * version.
 */
final class PostgresRowUpserts implements RowUpserts, RowUpserts.Segments {
  /** An array may have a gigabyte, and a row many megabytes. */
  private static final int CHARACTERS_A_STATEMENT = 4 << 20;

  private static final String ARRAYS =
      """
      CAST(? AS text[]), CAST(? AS text[]), CAST(? AS bigint[]), CAST(? AS bigint[]),
      CAST(? AS text[]), CAST(? AS boolean[])
      """;

  private static final String UPSERT =
      """
      INSERT INTO %s
      SELECT %s, sent.row_key, sent.cells, sent.winner_sources, sent.all_sources,
             sent.contributing_sources, %s, CASE WHEN sent.is_removed THEN CAST(%s AS bigint) END
      FROM %s AS sent (row_key, cells, winner_sources, all_sources, contributing_sources, is_removed)
      """;

  private static final String TAKE_SEGMENTS =
      "WITH segments AS (DELETE FROM row_segments WHERE table_id = ? RETURNING *) ";

  private static final String ROWS_OF_SEGMENTS =
      "segments, unnest(row_keys, cells, winner_sources, all_sources, contributing_sources,"
          + " removals)";

  private final Handle commit;
  private final NewVersion version;

  /** A commit that failed may have left segments. They are deleted with these, and not merged. */
  private final long commitId = UUID.randomUUID().getLeastSignificantBits();

  private final AtomicInteger staged = new AtomicInteger();

  PostgresRowUpserts(Handle commit, NewVersion version) {
    this.commit = commit;
    this.version = version;
  }

  @Override
  public void write(List<UpsertedRow> rows) {
    send(commit, upsertFrom("unnest(" + ARRAYS + ")") + version.onConflict(), rows);
  }

  @Override
  public Optional<Segments> segments() {
    return Optional.of(this);
  }

  @Override
  public void begin(Handle other) {
    other.execute(PostgresBackend.HELPERS_LOCK_TIMEOUT);
  }

  @Override
  public void stage(Handle other, List<UpsertedRow> rows) {
    staged.addAndGet(rows.size());
    String values = "%s, %s, %s".formatted(version.tableId(), commitId, ARRAYS);
    send(other, "INSERT INTO row_segments VALUES (" + values + ")", rows);
  }

  @Override
  public void merge() {
    int expected = staged.getAndSet(0);
    String sql =
        TAKE_SEGMENTS
            + upsertFrom(ROWS_OF_SEGMENTS)
            + "WHERE commit_id = ? "
            + version.onConflict();
    if (expected > 0 && commit.execute(sql, version.tableId(), commitId) != expected) {
      throw new StoreException(
          "The store has lost rows that another of this job's connections had just written, so"
              + " nothing is published. Check that all connections reach the same server.",
          null);
    }
  }

  private String upsertFrom(String rows) {
    return UPSERT.formatted(
        TABLE_AND_COLUMNS, version.tableId(), version.number(), version.at().toEpochMilli(), rows);
  }

  private static void send(Handle handle, String sql, List<UpsertedRow> rows) {
    int start = 0;
    long characters = 0;
    for (int end = 1; end <= rows.size(); end++) {
      characters += rows.get(end - 1).row().cells().length();
      if (characters >= CHARACTERS_A_STATEMENT || end == rows.size()) {
        try (StatementBatch statement = new StatementBatch(handle, sql)) {
          statement.add(arrays(rows.subList(start, end)));
        }
        start = end;
        characters = 0;
      }
    }
  }

  private static Object[] arrays(List<UpsertedRow> rows) {
    return new Object[] {
      rows.stream().map(row -> StatementBatch.storable(row.key())).toArray(String[]::new),
      rows.stream().map(row -> StatementBatch.storable(row.row().cells())).toArray(String[]::new),
      rows.stream().mapToLong(row -> row.row().winnerSources()).toArray(),
      rows.stream().mapToLong(row -> row.row().allSources()).toArray(),
      rows.stream().map(UpsertedRow::contributingSources).toArray(String[]::new),
      rows.stream().map(UpsertedRow::isRemoved).toArray(Boolean[]::new)
    };
  }
}
