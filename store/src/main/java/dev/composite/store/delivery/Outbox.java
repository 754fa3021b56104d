package dev.composite.store.delivery;

import static java.util.Objects.requireNonNull;

import dev.composite.config.table.ActivityCode;
import dev.composite.config.table.Finding;
import dev.composite.spi.VersionChecksum;
import dev.composite.store.JobScope;
import dev.composite.store.StatementBatch;
import dev.composite.store.StoredComposite;
import dev.composite.store.log.DamagedSegmentException;
import dev.composite.store.log.KeyRange;
import dev.composite.store.log.StoredSegment;
import dev.composite.store.rows.LatestRows;
import dev.composite.store.rows.StoredRow;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * What one target is sent. Each pass reads one version of the table, however long the target takes
 * and whatever is published meanwhile. Otherwise a row that changes in every window would always
 * have moved on before a slow target reached it.
 */
public final class Outbox {

  private static final Duration LONG_PASS = Duration.ofSeconds(1);

  /** Reads rows, and writes or compares them with a target's. */
  public interface PassWork<T> {
    T apply(StoredComposite table) throws IOException;
  }

  private final JobScope reader;
  private @Nullable LatestRows snapshot;
  private @Nullable PassedOverRows passedOver;

  /** The reader has a connection of its own. */
  public Outbox(JobScope reader) {
    this.reader = reader;
  }

  /** Rows can be read only while this runs, and are those of the table that it hands over. */
  public <T> T read(PassWork<T> work) {
    Instant began = reader.clock().instant();
    T result =
        DamagedSegmentException.recorded(
            reader.store(), () -> reader.read((handle, table) -> pass(handle, table, work)));
    if (reader.clock().instant().isAfter(began.plus(LONG_PASS))) {
      reader.store().endLongRead();
    }
    return result;
  }

  /** Hands over the live rows of some keys whose version is after one, a page at a time. */
  public void rowsAfter(long version, KeyRange keys, Consumer<List<StoredRow>> receiver) {
    try (Stream<StoredRow> changes =
        passedOver != null && passedOver.areAllAfter(version)
            ? passedOver.within(keys)
            : rows().changesAfter(version, keys)) {
      StatementBatch.pages(changes.filter(row -> !row.isRemoved())).forEachRemaining(receiver);
    }
  }

  /** The same for all tombstones. */
  public void removalsAfter(long version, Consumer<List<StoredRow>> receiver) {
    if (!rows().mayHaveRemovalsAfter(version)) {
      return;
    }
    PassedOverRows live = new PassedOverRows(version);
    try (Stream<StoredRow> changes = rows().changesAfter(version, KeyRange.ALL)) {
      StatementBatch.pages(changes.filter(row -> !live.keepIfLive(row))).forEachRemaining(receiver);
    }
    passedOver = live;
  }

  /** Those from which another subtask can read the same rows; none if the log has lost any. */
  public List<StoredSegment> segmentsAfter(long version) {
    return rows().segmentsAfter(version);
  }

  /** Whether any row has changed or left since a version whose tombstones are still kept. */
  public boolean hasChangesAfter(long version) {
    return hasAfter(version, row -> true);
  }

  /** Whether any row has left since a version whose tombstones are still kept. */
  public boolean hasRemovalsAfter(long version) {
    return rows().mayHaveRemovalsAfter(version) && hasAfter(version, StoredRow::isRemoved);
  }

  /** What is listed under some codes. The stream must be closed. */
  public Stream<Finding> findings(Collection<ActivityCode> codes) {
    List<String> names = codes.stream().map(ActivityCode::name).toList();
    String sql =
        "SELECT code, source_alias, column_name, subject, detail FROM findings WHERE table_id = ?"
            + StatementBatch.among("code", names);
    return rows()
        .handle()
        .select(sql, StatementBatch.arguments(names, rows().table().tableId()))
        .map(
            (row, context) ->
                new Finding(
                    ActivityCode.valueOf(row.getString(1)),
                    row.getString(2),
                    row.getString(3),
                    Finding.subject(row.getString(4)),
                    row.getString(5)))
        .stream();
  }

  /** The live rows, in key order. The stream must be closed. */
  public Stream<StoredRow> all() {
    return rows().live();
  }

  /** The rows and tombstones that the store has for a page of keys. */
  public Map<String, StoredRow> find(Collection<String> keys) {
    return rows().find(keys);
  }

  /** As {@link #find}, in the keys' order and with a removal for each that the store lacks. */
  public Map<String, StoredRow> findOrGhosts(Collection<String> keys) {
    Map<String, StoredRow> found = find(keys);
    long version = rows().table().version();
    Map<String, StoredRow> rows = new LinkedHashMap<>();
    keys.forEach(key -> rows.put(key, found.getOrDefault(key, StoredRow.ghost(key, version))));
    return rows;
  }

  /** The removals of those of a page of keys that have no live row. */
  public List<StoredRow> removalsAmong(Collection<String> keys) {
    return findOrGhosts(keys).values().stream().filter(StoredRow::isRemoved).toList();
  }

  public VersionChecksum checksum() {
    return rows().checksum();
  }

  public long rowCount() {
    return rows().table().rows();
  }

  /** Otherwise {@link #checksum} reads every row. */
  public boolean isFolded() {
    return !rows().hasUnfolded();
  }

  private <T> T pass(Handle handle, StoredComposite table, PassWork<T> work) {
    snapshot = new LatestRows(handle, table);
    try {
      return work.apply(table);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    } finally {
      snapshot = null;
      passedOver = null;
    }
  }

  private boolean hasAfter(long version, Predicate<StoredRow> wanted) {
    try (Stream<StoredRow> changes = rows().changesAfter(version, KeyRange.ALL)) {
      return changes.anyMatch(wanted);
    }
  }

  private LatestRows rows() {
    return requireNonNull(snapshot, "Rows are read only during a pass");
  }
}
