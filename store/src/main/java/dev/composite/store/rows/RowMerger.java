package dev.composite.store.rows;

import static java.util.Objects.requireNonNull;

import dev.composite.config.table.TableLayout;
import dev.composite.config.table.TableRow;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueJson;
import dev.composite.spi.Shards;
import dev.composite.store.RowUpserts;
import dev.composite.store.StatementBatch;
import dev.composite.store.Store;
import dev.composite.store.StoredComposite;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * Compares a window's rows with the published ones, and writes only what differs. On a server, each
 * shard compares and sends its pages through a connection of its own.
 */
public final class RowMerger {
  public static final StagedChanges.StagedForm<TableRow> CHANNEL =
      new StagedChanges.StagedForm<>(
          "rows",
          "table_rows WHERE removed_at IS NULL",
          "row_key",
          RowMerger::encode,
          RowMerger::decode);

  private final Store store;
  private final Handle commit;
  private final StoredComposite composite;
  private final RowComparison comparison;
  private final RowUpserts upserts;
  private final Map<List<String>, String> sourcesAsJson = new ConcurrentHashMap<>();
  private final LongAdder inserted = new LongAdder();
  private final LongAdder updated = new LongAdder();
  private final LongAdder removed = new LongAdder();
  private volatile boolean failuresHaveChanged;

  public RowMerger(
      Store store,
      Handle commit,
      StoredComposite composite,
      TableLayout layout,
      long version,
      Instant now) {
    this.store = store;
    this.commit = commit;
    this.composite = composite;
    comparison = new RowComparison(composite.state().layout(), layout);
    boolean isFirst =
        composite.rows() == 0
            && !StatementBatch.exists(
                commit, "SELECT 1 FROM table_rows WHERE table_id = ? LIMIT 1", composite.tableId());
    upserts =
        store
            .backend()
            .rowUpserts(
                commit, new RowUpserts.NewVersion(composite.tableId(), version, now, isFirst));
  }

  public Changes changes() {
    return new Changes(inserted.sum(), updated.sum(), removed.sum());
  }

  /** Whether any row has taken the new version, as one does whose cell begins or ceases to fail. */
  public boolean hasNews() {
    return failuresHaveChanged || !changes().equals(Changes.NONE);
  }

  public void merge(List<StagedChanges.StagedItem<TableRow>> rows, Shards shards) {
    List<List<StagedChanges.StagedItem<TableRow>>> pages = StatementBatch.pages(rows);
    upserts
        .segments()
        .ifPresentOrElse(
            segments -> {
              shards.forEach(
                  pages, shard -> shard == 0 ? this::write : stager(segments, store.spare(shard)));
              segments.merge();
            },
            () -> pages.forEach(this::write));
  }

  private void write(List<StagedChanges.StagedItem<TableRow>> page) {
    upserts.write(differences(commit, page));
  }

  /** It reads the published rows as they are, since the commit keeps out every other writer. */
  private Consumer<List<StagedChanges.StagedItem<TableRow>>> stager(
      RowUpserts.Segments segments, Store spare) {
    return page ->
        spare.update(
            other -> {
              segments.begin(other);
              segments.stage(other, differences(other, page));
            });
  }

  private List<RowUpserts.UpsertedRow> differences(
      Handle handle, List<StagedChanges.StagedItem<TableRow>> page) {
    List<String> keys = page.stream().map(StagedChanges.StagedItem::key).toList();
    Map<String, TableRow> published = RowComparison.published(handle, composite, keys);
    List<RowUpserts.UpsertedRow> differing = new ArrayList<>(page.size());
    for (StagedChanges.StagedItem<TableRow> change : page) {
      TableRow old = published.get(change.key());
      if (!Objects.equals(old, change.item())) {
        differing.add(count(change.key(), old, change.item()));
      }
    }
    return differing;
  }

  private RowUpserts.UpsertedRow count(
      String key, @Nullable TableRow old, @Nullable TableRow current) {
    TableRow kept = requireNonNull(current == null ? old : current);
    Optional<List<String>> sources = comparison.contributingSources(old, current);
    if (sources.isEmpty() && !RowComparison.failAlike(requireNonNull(old), kept)) {
      // A blank that has failed is not sent where a true one is, so targets must hear of it.
      failuresHaveChanged = true;
      return new RowUpserts.UpsertedRow(key, kept, ValueJson.array(List.of()), false);
    }
    if (sources.isEmpty()) {
      // The same values, in another order or from another source.
      return new RowUpserts.UpsertedRow(key, kept, RowUpserts.UpsertedRow.UNCHANGED, false);
    }
    if (old == null) {
      inserted.increment();
    } else {
      (current == null ? removed : updated).increment();
    }
    String json =
        sourcesAsJson.computeIfAbsent(
            sources.get(), aliases -> ValueJson.array(aliases.stream().map(Value::of).toList()));
    return new RowUpserts.UpsertedRow(key, kept, json, current == null);
  }

  private static String encode(TableRow row) {
    return row.winnerSources() + " " + row.allSources() + " " + row.cells();
  }

  private static TableRow decode(String staged) {
    String[] parts = staged.split(" ", 3);
    return new TableRow(parts[2], Long.parseLong(parts[0]), Long.parseLong(parts[1]));
  }
}
