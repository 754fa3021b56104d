package dev.composite.store.publish;

import dev.composite.config.gate.GateOutcome;
import dev.composite.config.table.Finding;
import dev.composite.config.table.Status;
import dev.composite.config.table.TableRow;
import dev.composite.config.table.TableState;
import dev.composite.spi.Shards;
import dev.composite.store.FencedException;
import dev.composite.store.JobScope;
import dev.composite.store.Store;
import dev.composite.store.StoreException;
import dev.composite.store.StoredComposite;
import dev.composite.store.rows.Changes;
import dev.composite.store.rows.FindingWriter;
import dev.composite.store.rows.RowMerger;
import dev.composite.store.rows.StagedChanges;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * One attempt's right to write a table. It collects changes by cut, and commits each window in one
 * transaction, so a reader of the store never sees half of one.
 *
 * <p>Its fence stops an earlier attempt that wakes up. Each write leaves a rising {@link Mark}, by
 * which a store that was restored is told.
 */
public final class Publisher {
  /** A window that fits is written once. A larger one is staged first. */
  private static final long BYTES_IN_MEMORY =
      Math.min(256 << 20, Runtime.getRuntime().maxMemory() / 16);

  private static final int OVERHEAD_BYTES = 200;

  /**
   * What a cut publishes.
   *
   * @param endsLoading whether the running job has looked at every source by this cut
   */
  public record Window(
      long cut,
      boolean releasesRows,
      boolean releasesFindings,
      TableState state,
      GateOutcome outcome,
      boolean endsLoading) {
    private boolean repeats(@Nullable Window last) {
      return last != null && equals(last.at(cut));
    }

    private Window at(long other) {
      return new Window(other, releasesRows, releasesFindings, state, outcome, endsLoading);
    }
  }

  /** How far the store has been written. A checkpoint holds it, as the gate forgets that much. */
  public record Mark(long writtenAt, long lastCut) {
    public static final Mark NONE = new Mark(0, 0);
  }

  private final Store store;
  private final JobScope job;
  private final Shards shards;

  private final StagedChanges<TableRow> rows;
  private final StagedChanges<Finding> findings;
  private final long fence;
  private StoredComposite composite;
  private long bytes;
  private final Map<String, Optional<TableRow>> sampled = new HashMap<>();
  private @Nullable Window lastWindow;
  private long lastCutWithChanges;
  private Instant lastReleased;
  private long rowsPublished;
  private Changes lastChanges = Changes.NONE;

  /**
   * Fences off earlier attempts. The run must be the one that {@link Catalog#startJob} recorded.
   */
  public Publisher(Store store, String id, String runId, Shards shards) {
    this.store = store;
    job = new JobScope(store, id, runId);
    this.shards = shards;

    String sql = "UPDATE composites SET fence = fence + 1 WHERE table_id = ?";
    composite =
        store.write(
            handle -> {
              handle.execute(sql, job.lock(handle).tableId());
              return store.find(handle, id).orElseThrow();
            });
    fence = composite.run().fence();
    lastReleased =
        composite.releasedAt().equals(Instant.EPOCH)
            ? store.clock().instant()
            : composite.releasedAt();
    lastCutWithChanges =
        store.read(handle -> StagedChanges.lastStagedCut(handle, composite.tableId()));
    rows =
        new StagedChanges<>(
            RowMerger.CHANNEL, store.backend(), composite.tableId(), lastCutWithChanges > 0);
    findings =
        new StagedChanges<>(
            FindingWriter.CHANNEL, store.backend(), composite.tableId(), lastCutWithChanges > 0);
  }

  public Mark mark() {
    return new Mark(composite.run().writtenAt(), composite.run().lastCut());
  }

  /** Null removes the row. */
  public void putRow(long cut, String key, @Nullable TableRow row) {
    put(rows, cut, key, row, row == null ? 0 : row.cells().length());
  }

  /** Null clears the finding. */
  public void putFinding(long cut, String key, @Nullable Finding finding) {
    int size = finding == null ? 0 : finding.subject().length() + finding.detail().length();
    put(findings, cut, key, finding, size);
  }

  /** One of the rows that the gate holds, for the review to show. Null is a removal. */
  public void sampleRow(String key, @Nullable TableRow row) {
    sampled.put(key, Optional.ofNullable(row));
  }

  /** Makes every change given so far durable, without publishing it. */
  public void stage() {
    if (rows.hasAnyInMemory() || findings.hasAnyInMemory()) {
      composite =
          store.write(
              handle -> {
                StoredComposite before = own(job.lock(handle));
                rows.stage(handle);
                findings.stage(handle);
                return written(handle, before);
              });
    }
    bytes = 0;
  }

  /**
   * Publishes a window. One that was committed before a restart is skipped, and an idle one writes
   * nothing.
   *
   * @return whether the store was written
   */
  public boolean commit(Window window) {
    if (isCommitted(window.cut()) || window.state().status() == Status.BUILDING) {
      sampled.clear();
      return false;
    }
    if (isIdle(window)) {
      lastReleased =
          window.releasesRows() && !composite.state().status().isHeld()
              ? store.clock().instant()
              : lastReleased;
      return false;
    }
    composite =
        store.write(
            handle -> {
              StoredComposite before = own(job.lock(handle));
              lastChanges =
                  new Commit(store, shards, handle, before, window, store.clock().instant())
                      .apply(rows, findings, sampled, lastReleased);
              StoredComposite after = written(handle, before);
              return before.hasLostVersions() && after.version() > before.version()
                  ? Restores.end(job, handle, after)
                  : after;
            });
    rowsPublished += lastChanges.total();
    lastReleased = composite.releasedAt();
    lastWindow = window;
    sampled.clear();
    if (!rows.hasAnyInMemory() && !findings.hasAnyInMemory()) {
      bytes = 0;
    }
    return true;
  }

  /** When the rows were last known to be current, even if that window changed nothing. */
  public Instant lastReleased() {
    return lastReleased;
  }

  /** The rows that this attempt has inserted, updated or removed. */
  public long rowsPublished() {
    return rowsPublished;
  }

  /** What the last commit did to the rows. */
  public Changes lastChanges() {
    return lastChanges;
  }

  /** The table as it is now. Throws if it is no longer as this attempt has left it. */
  public StoredComposite reread() {
    return own(job.read((handle, table) -> table));
  }

  /** The table as of the last write. */
  public StoredComposite stored() {
    return composite;
  }

  public long version() {
    return composite.version();
  }

  private <T> void put(StagedChanges<T> changes, long cut, String key, @Nullable T item, int size) {
    if (!isCommitted(cut)) {
      changes.put(cut, key, item);
      lastCutWithChanges = Math.max(lastCutWithChanges, cut);
      bytes += OVERHEAD_BYTES + key.length() + size;
      if (bytes >= BYTES_IN_MEMORY) {
        stage();
      }
    }
  }

  private boolean isCommitted(long cut) {
    return cut <= composite.run().lastCut();
  }

  /** Nothing has changed since the last commit and, if a review is open, nobody has decided it. */
  private boolean isIdle(Window window) {
    return window.repeats(lastWindow)
        && isCommitted(lastCutWithChanges)
        && (composite.state().status() == Status.UP_TO_DATE
            || reread().revision() == composite.revision());
  }

  private StoredComposite own(StoredComposite found) {
    if (found.run().fence() > fence) {
      throw new FencedException();
    }
    if (found.run().fence() < fence || found.run().writtenAt() < mark().writtenAt()) {
      throw StoreException.restored();
    }
    return found;
  }

  /** By the clock, so that what is written after a restore is later than any older copy. */
  private StoredComposite written(Handle handle, StoredComposite before) {
    handle.execute(
        "UPDATE composites SET written_at = ? WHERE table_id = ?",
        Math.max(before.run().writtenAt() + 1, store.clock().millis()),
        before.tableId());
    return store.find(handle, job.id()).orElseThrow();
  }
}
