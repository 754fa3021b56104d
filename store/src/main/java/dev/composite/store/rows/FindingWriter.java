package dev.composite.store.rows;

import dev.composite.config.table.ActivityCode;
import dev.composite.config.table.Finding;
import dev.composite.config.value.Keys;
import dev.composite.store.Catalog;
import dev.composite.store.Inserts;
import dev.composite.store.StatementBatch;
import java.time.Instant;
import java.util.EnumMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Lists and clears a window's findings. */
public final class FindingWriter implements AutoCloseable {
  private static final String UPSERT =
      """
      INSERT INTO findings (table_id, finding_key, code, source_alias, column_name, subject, detail, computed_at)
      SELECT ?, column1, ?, ?, ?, column2, column3, ? FROM (VALUES <rows>) AS listed WHERE TRUE
      ON CONFLICT (table_id, finding_key) DO UPDATE SET
        subject = excluded.subject, detail = excluded.detail, computed_at = excluded.computed_at
      """;

  private record SharedColumns(ActivityCode code, String source, String column) {}

  private final Handle handle;
  private final long tableId;
  private final Instant now;
  private final StatementBatch clearings;
  private @Nullable SharedColumns shared;
  private @Nullable Inserts listings;

  private FindingWriter(Handle handle, long tableId, Instant now) {
    this.handle = handle;
    this.tableId = tableId;
    this.now = now;
    clearings =
        new StatementBatch(handle, "DELETE FROM findings WHERE table_id = ? AND finding_key = ?");
  }

  /** No two have the same key. In the order of their keys, those of one entry come together. */
  public static void write(
      Handle handle, long tableId, Stream<FindingEntry> findings, Instant now) {
    try (FindingWriter writer = new FindingWriter(handle, tableId, now)) {
      findings.forEach(writer::write);
    }
  }

  private void write(FindingEntry change) {
    Finding finding = change.finding();
    if (finding == null) {
      clearings.add(tableId, change.key());
    } else {
      listingsLike(finding).add(change.key(), Keys.label(finding.subject()), finding.detail());
    }
  }

  /** What the findings of an entry share is bound once, since there may be millions of them. */
  private Inserts listingsLike(Finding finding) {
    SharedColumns next = new SharedColumns(finding.code(), finding.source(), finding.column());
    if (listings == null || !next.equals(shared)) {
      endListings();
      shared = next;
      listings =
          new Inserts(
              handle,
              UPSERT,
              tableId,
              next.code().name(),
              next.source(),
              next.column(),
              now.toEpochMilli());
    }
    return listings;
  }

  private void endListings() {
    try (Inserts ending = listings) {
      listings = null;
    }
  }

  @Override
  public void close() {
    try (clearings) {
      endListings();
    }
  }

  /** Returns whether there were any. What is listed about targets and closes stays. */
  public static boolean clearAll(Handle handle, long tableId) {
    return handle.execute(
            "DELETE FROM findings WHERE table_id = ?" + Catalog.OF_THE_DATAFLOW, tableId)
        > 0;
  }

  public static Map<ActivityCode, Long> countByCode(Handle handle, long tableId) {
    Map<ActivityCode, Long> counts = new EnumMap<>(ActivityCode.class);
    handle
        .select("SELECT code, count(*) FROM findings WHERE table_id = ? GROUP BY code", tableId)
        .map((row, context) -> Map.entry(ActivityCode.valueOf(row.getString(1)), row.getLong(2)))
        .forEach(count -> counts.put(count.getKey(), count.getValue()));
    return counts;
  }
}
