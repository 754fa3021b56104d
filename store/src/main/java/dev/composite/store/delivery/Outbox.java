package dev.composite.store.delivery;

import static java.util.Objects.requireNonNull;

import dev.composite.config.table.ActivityCode;
import dev.composite.config.table.Finding;
import dev.composite.config.table.RowReader;
import dev.composite.config.table.TableLayout;
import dev.composite.config.value.FieldType;
import dev.composite.config.value.Value;
import dev.composite.spi.Shards;
import dev.composite.store.Batch;
import dev.composite.store.JobScope;
import dev.composite.store.Session;
import dev.composite.store.StoredComposite;
import dev.composite.store.rows.StoredRow;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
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
  /** Versions are summed by their remainder, which no database's integers overflow on. */
  public static final long CHECKSUM_MODULUS = 1_000_000_007;

  private static final Duration LONG_PASS = Duration.ofSeconds(1);

  /** Almost surely equal for two sets of live rows only if their versions are. */
  public record Checksum(long rows, long versions) {}

  private record Snapshot(Handle handle, StoredComposite table) {}

  private final Runnable fence;
  private final JobScope reader;
  private @Nullable Snapshot snapshot;

  /**
   * The reader has a connection of its own. The fence is the target's {@link TargetLedger#claim}.
   */
  public Outbox(JobScope reader, Runnable fence) {
    this.reader = reader;
    this.fence = fence;
  }

  /** Rows can be read only while this runs, and are those of the table that it hands over. */
  public void pass(Consumer<StoredComposite> delivery) {
    Instant began = Instant.now();
    reader.read(
        (handle, table) -> {
          snapshot = new Snapshot(handle, table);
          try {
            delivery.accept(table);
            return table;
          } finally {
            snapshot = null;
          }
        });
    if (Instant.now().isAfter(began.plus(LONG_PASS))) {
      Session.of(reader.store()).endLongRead();
    }
  }

  /**
   * Throws if another job or task has taken over by now. It must come before each commit to a
   * target.
   */
  public void checkFence() {
    fence.run();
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
    Snapshot open = requireNonNull(snapshot);
    if (after >= open.table().version()) {
      return;
    }
    ChangePages changes = new ChangePages(open.table().tableId(), removed);
    List<ChangePages.Start> starts = changes.startsAfter(open.handle(), after);
    Session store = Session.of(reader.store());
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
          Session spare = store.spare(shard);
          return start ->
              receiver.accept(
                  spare.read(
                      other -> {
                        other.execute(sameSnapshot.get());
                        return changes.read(other, start);
                      }));
        });
  }

  private synchronized List<StoredRow> readInTurn(ChangePages changes, ChangePages.Start start) {
    return changes.read(requireNonNull(snapshot).handle(), start);
  }

  /** Whether any row has changed or left since a version whose tombstones are still kept. */
  public boolean hasChangesAfter(long version) {
    return rows(" AND version > ? ORDER BY version, row_key LIMIT 1", List.of(version))
        .findFirst()
        .isPresent();
  }

  /** Whether any row has left since a version whose tombstones are still kept. */
  public boolean hasRemovalsAfter(long version) {
    return rows(" AND version > ? AND removed_at IS NOT NULL LIMIT 1", List.of(version))
        .findFirst()
        .isPresent();
  }

  /** What is listed under some codes. The stream must be closed. */
  public Stream<Finding> findings(Collection<ActivityCode> codes) {
    List<String> names = codes.stream().map(ActivityCode::name).toList();
    String sql =
        "SELECT code, source_alias, column_name, subject, detail FROM findings WHERE table_id = ?"
            + Batch.among("code", names);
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

  /** The rows and tombstones that the store has for a page of keys. */
  public Map<String, StoredRow> find(Collection<String> keys) {
    Map<String, StoredRow> found = new LinkedHashMap<>();
    rows(Batch.among("row_key", keys), keys).forEach(row -> found.put(row.key(), row));
    return found;
  }

  public Checksum checksum() {
    String sql =
        "SELECT count(*), coalesce(sum(version % "
            + CHECKSUM_MODULUS
            + "), 0) FROM table_rows WHERE table_id = ? AND removed_at IS NULL";
    return select(sql, List.of())
        .map((row, context) -> new Checksum(row.getLong(1), row.getLong(2)))
        .one();
  }

  /** The type that fits all the values of each column that has any. It reads every row. */
  public Map<String, FieldType> typesOfValues(TableLayout layout) {
    RowReader cells = new RowReader(layout);
    List<String> names = layout.names();
    Map<String, FieldType> types = new HashMap<>();
    for (StoredRow row : rows(" AND removed_at IS NULL", List.of())) {
      List<Value> values = cells.values(row.cells());
      for (int column = 0; column < values.size(); column++) {
        if (!values.get(column).isEmpty()) {
          types.merge(names.get(column), FieldType.of(values.get(column)), FieldType::or);
        }
      }
    }
    return types;
  }

  private ResultIterable<StoredRow> rows(String condition, Collection<?> arguments) {
    return select(StoredRow.SELECT + condition, arguments)
        .map((row, context) -> StoredRow.read(row));
  }

  private Query select(String sql, Collection<?> arguments) {
    Snapshot open = requireNonNull(snapshot, "Rows are read only during a pass");
    return open.handle().select(sql, Batch.arguments(arguments, open.table().tableId()));
  }
}
