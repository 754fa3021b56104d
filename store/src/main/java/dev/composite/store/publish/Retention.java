package dev.composite.store.publish;

import dev.composite.store.JobScope;
import dev.composite.store.StoredComposite;
import dev.composite.store.log.DamagedSegmentException;
import dev.composite.store.log.SegmentLog;
import dev.composite.store.log.StoredSegment;
import dev.composite.store.rows.Fold;
import dev.composite.store.rows.RowEntry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;

/** Forgets what is too old to matter. History and reviews bound themselves. */
public record Retention(JobScope job) {
  private static final Duration REMOVALS_LAST = Duration.ofDays(30);

  /** Targets that keep up are reading segments as young as this, which are left as they are. */
  private static final Duration SETTLING_TIME = Duration.ofMinutes(1);

  /** A merged segment is as young as its last version, so merging without end would keep all. */
  private static final Duration LONGEST_MERGE = Duration.ofDays(1);

  private static final int LEAST_ENTRIES_KEPT = 10_000;
  private static final int SCHEMA_VERSIONS_KEPT = 1_000;
  private static final String OLD_TOMBSTONES =
      " FROM table_rows WHERE table_id = ? AND removed_at IS NOT NULL AND removed_at < ?";

  public void apply() {
    DamagedSegmentException.recordedIn(job.store(), () -> job.update(this::apply));
  }

  private void apply(Handle handle, StoredComposite table) {
    Fold.lock(handle, table.tableId());
    thinTheLog(handle, table);
    pruneTombstones(handle, table.tableId());
    pruneSchemaEvents(handle, table.tableId());
  }

  /**
   * The folded rows are the net difference of all versions, and can be read in the log's place. So
   * the log keeps no more entries than the table has rows, however far behind a target is. Its
   * older versions are merged, which keeps their number down.
   */
  private void thinTheLog(Handle handle, StoredComposite table) {
    SegmentLog<RowEntry> log = new SegmentLog<>(handle, table.tableId(), RowEntry.FORMAT);
    List<StoredSegment> folded = log.folded();
    long excess = StoredSegment.entriesOf(folded) - Math.max(LEAST_ENTRIES_KEPT, table.rows());
    long start = table.fold().logStart();
    for (StoredSegment stored : folded) {
      if (isOlder(stored, REMOVALS_LAST) || (excess > 0 && isOlder(stored, SETTLING_TIME))) {
        start = Math.max(start, stored.version());
      }
      excess -= stored.segment().entries();
    }
    long newStart = start;
    Map<Boolean, List<StoredSegment>> byKept =
        folded.stream().collect(Collectors.partitioningBy(stored -> stored.version() > newStart));
    log.drop(byKept.getOrDefault(false, List.of()));
    String sql = "UPDATE folds SET log_start = ? WHERE table_id = ? AND log_start < ?";
    handle.execute(sql, newStart, table.tableId(), newStart);
    byKept.getOrDefault(true, List.of()).stream()
        .takeWhile(stored -> isOlder(stored, SETTLING_TIME))
        .collect(Collectors.groupingBy(stored -> stored.version() / LONGEST_MERGE.toMillis()))
        .values()
        .forEach(ofADay -> log.compact(ofADay, entry -> true));
  }

  private boolean isOlder(StoredSegment stored, Duration age) {
    return stored.publishedAt() < millisAgo(age);
  }

  private long millisAgo(Duration age) {
    return job.clock().instant().minus(age).toEpochMilli();
  }

  private void pruneTombstones(Handle handle, long tableId) {
    long cutoff = millisAgo(REMOVALS_LAST);
    long pruned =
        handle
            .select("SELECT coalesce(max(version), 0)" + OLD_TOMBSTONES, tableId, cutoff)
            .mapTo(Long.class)
            .one();
    if (pruned > 0) {
      handle.execute("DELETE" + OLD_TOMBSTONES, tableId, cutoff);
      handle.execute(
          "UPDATE composites SET pruned_version = ? WHERE table_id = ? AND pruned_version < ?",
          pruned,
          tableId,
          pruned);
    }
  }

  private static void pruneSchemaEvents(Handle handle, long tableId) {
    handle.execute(
        "DELETE FROM schema_events WHERE table_id = ? AND version < (SELECT DISTINCT version FROM"
            + " schema_events WHERE table_id = ? ORDER BY version DESC LIMIT 1 OFFSET ?)",
        tableId,
        tableId,
        SCHEMA_VERSIONS_KEPT - 1);
  }
}
