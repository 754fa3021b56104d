package dev.composite.store.publish;

import dev.composite.store.Catalog;
import dev.composite.store.JobScope;
import dev.composite.store.StoredComposite;
import dev.composite.store.activity.History;
import java.time.Instant;
import org.jdbi.v3.core.Handle;

/**
 * Tells that the store and a job's state are of different moments, and brings the two together
 * again. From {@link #begin} to {@link #end} the store's rows may be older than those of its
 * targets and readers, so none of them is sent any.
 */
public final class Restores {
  private static final String NOTE =
      "The store or the job's state was restored from a backup, so every row is sent again.";

  private Restores() {}

  /** Whether the store has lost some of what was written up to a mark. */
  public static boolean lacks(StoredComposite table, Publisher.Mark mark) {
    return table.run().writtenAt() < mark.writtenAt();
  }

  /** Whether the job can go on from a checkpoint by sending only what changes. */
  public static boolean continues(StoredComposite table, Publisher.Mark mark, long checkpoint) {
    long lastCut = table.run().lastCut();
    return !lacks(table, mark) && mark.lastCut() <= lastCut && lastCut <= checkpoint;
  }

  /** The job's next release replaces all that is stored, as a run's first does. */
  public static void begin(JobScope job, Publisher.Mark mark) {
    job.update(
        (handle, table) -> {
          Instant now = job.clock().instant();
          long writtenAt = Math.max(table.run().writtenAt(), mark.writtenAt()) + 1;
          Catalog.expectWholeTable(handle, table);
          handle.execute(
              "UPDATE composites SET pruned_version = ?, written_at = ? WHERE table_id = ?",
              StoredComposite.LOST_VERSIONS,
              Math.max(writtenAt, now.toEpochMilli()),
              table.tableId());
          if (!table.hasLostVersions()) {
            new History(handle, table.tableId()).note(table, History.HistoryKind.STATUS, NOTE, now);
          }
        });
  }

  /**
   * Part of that release's commit. A row that equals the restored one may still differ from what a
   * target was sent in a lost version, so all rows take the new version. And every reader counts as
   * too far behind to know what was removed.
   */
  static StoredComposite end(JobScope job, Handle handle, StoredComposite table) {
    handle.execute(
        "UPDATE table_rows SET version = ? WHERE table_id = ?", table.version(), table.tableId());
    handle.execute(
        "UPDATE composites SET pruned_version = version WHERE table_id = ?", table.tableId());
    return job.lock(handle);
  }
}
