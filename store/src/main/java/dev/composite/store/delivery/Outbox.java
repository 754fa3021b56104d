package dev.composite.store.delivery;

import static java.util.Objects.requireNonNull;

import dev.composite.config.table.ActivityCode;
import dev.composite.config.table.Finding;
import dev.composite.spi.Shards;
import dev.composite.spi.VersionChecksum;
import dev.composite.store.JobScope;
import dev.composite.store.StatementBatch;
import dev.composite.store.Store;
import dev.composite.store.StoredComposite;
import dev.composite.store.rows.StoredRow;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.result.ResultIterable;
import org.jdbi.v3.core.statement.Query;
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

  private record OpenVersion(Handle handle, StoredComposite table) {}

  private final JobScope reader;
  private @Nullable OpenVersion snapshot;

  /** The reader has a connection of its own. */
  public Outbox(JobScope reader) {
    this.reader = reader;
  }

  /** Rows can be read only while this runs, and are those of the table that it hands over. */
  public <T> T read(PassWork<T> work) {
    Instant began = reader.clock().instant();
    T result =
        reader.read(
            (handle, table) -> {
              snapshot = new OpenVersion(handle, table);
              try {
                return work.apply(table);
              } catch (IOException failure) {
                throw new UncheckedIOException(failure);
              } finally {
                snapshot = null;
              }
            });
    if (reader.clock().instant().isAfter(began.plus(LONG_PASS))) {
      reader.store().endLongRead();
    }
    return result;
  }

  /**
   * Hands over the rows, or the tombstones, whose version is after the given one, a page at a time.
   * A key is on one page only, so the shards cannot overtake each other with it.
   *
   * @param receivers connects a shard, as in {@link Shards#forEach}
   */
  public void changes(
      boolean removed,
      long after,
      Shards shards,
      IntFunction<Consumer<List<StoredRow>>> receivers) {
    OpenVersion open = requireNonNull(snapshot);
    if (after >= open.table().version()) {
      return;
    }
    ChangePages changes = new ChangePages(open.table().tableId(), removed);
    List<ChangePages.PageStart> starts = changes.startsAfter(open.handle(), after);
    Store store = reader.store();
    // Further shards share the snapshot of the pass, so that none reads a later version.
    Optional<String> sameSnapshot =
        starts.size() > 1 && shards.areSeveral()
            ? store.backend().shareSnapshot(open.handle())
            : Optional.empty();
    shards.forEach(
        starts,
        shard -> {
          Consumer<List<StoredRow>> receiver = receivers.apply(shard);
          if (shard == 0 || sameSnapshot.isEmpty()) {
            return start -> receiver.accept(readInTurn(changes, start));
          }
          Store spare = store.spare(shard);
          return start ->
              receiver.accept(
                  spare.read(
                      other -> {
                        other.execute(sameSnapshot.get());
                        return changes.read(other, start);
                      }));
        });
  }

  private synchronized List<StoredRow> readInTurn(
      ChangePages changes, ChangePages.PageStart start) {
    return changes.read(requireNonNull(snapshot).handle(), start);
  }

  /** Whether any row has changed or left since a version whose tombstones are still kept. */
  public boolean hasChangesAfter(long version) {
    return !rows(" AND version > ? ORDER BY version, row_key LIMIT 1", List.of(version))
        .list()
        .isEmpty();
  }

  /** Whether any row has left since a version whose tombstones are still kept. */
  public boolean hasRemovalsAfter(long version) {
    return !rows(" AND version > ? AND removed_at IS NOT NULL LIMIT 1", List.of(version))
        .list()
        .isEmpty();
  }

  /** What is listed under some codes. The stream must be closed. */
  public Stream<Finding> findings(Collection<ActivityCode> codes) {
    List<String> names = codes.stream().map(ActivityCode::name).toList();
    String sql =
        "SELECT code, source_alias, column_name, subject, detail FROM findings WHERE table_id = ?"
            + StatementBatch.among("code", names);
    return select(sql, names)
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
    return rows(" AND removed_at IS NULL ORDER BY row_key", List.of()).stream();
  }

  /** As {@link #all}, which is slower. */
  public Stream<StoredRow> inAnyOrder() {
    return rows(" AND removed_at IS NULL", List.of()).stream();
  }

  /** The rows and tombstones that the store has for a page of keys. */
  public Map<String, StoredRow> find(Collection<String> keys) {
    Map<String, StoredRow> found = new LinkedHashMap<>();
    rows(StatementBatch.among("row_key", keys), keys).forEach(row -> found.put(row.key(), row));
    return found;
  }

  /** As {@link #find}, in the keys' order and with a removal for each that the store lacks. */
  public Map<String, StoredRow> findOrGhosts(Collection<String> keys) {
    Map<String, StoredRow> found = find(keys);
    long version = requireNonNull(snapshot).table().version();
    Map<String, StoredRow> rows = new LinkedHashMap<>();
    keys.forEach(key -> rows.put(key, found.getOrDefault(key, StoredRow.ghost(key, version))));
    return rows;
  }

  /** The removals of those of a page of keys that have no live row. */
  public List<StoredRow> removalsAmong(Collection<String> keys) {
    return findOrGhosts(keys).values().stream().filter(StoredRow::isRemoved).toList();
  }

  public VersionChecksum checksum() {
    String sql =
        "SELECT count(*), coalesce(sum(version % "
            + VersionChecksum.MODULUS
            + "), 0) FROM table_rows WHERE table_id = ? AND removed_at IS NULL";
    return select(sql, List.of())
        .map((row, context) -> new VersionChecksum(row.getLong(1), row.getLong(2)))
        .one();
  }

  private ResultIterable<StoredRow> rows(String condition, Collection<?> arguments) {
    return select(StoredRow.SELECT + condition, arguments).map(StoredRow::read);
  }

  private Query select(String sql, Collection<?> arguments) {
    OpenVersion open = requireNonNull(snapshot, "Rows are read only during a pass");
    return open.handle().select(sql, StatementBatch.arguments(arguments, open.table().tableId()));
  }
}
