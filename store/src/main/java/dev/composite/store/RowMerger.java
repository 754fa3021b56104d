package dev.composite.store;

import static java.util.Objects.requireNonNullElse;

import dev.composite.config.table.RowReader;
import dev.composite.config.table.TableLayout;
import dev.composite.config.table.TableRow;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueJson;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;
import org.jspecify.annotations.Nullable;

/** Compares a window's rows with the published ones, and writes only what differs. */
final class RowMerger {
  static final Lane.Shape<TableRow> LANE =
      new Lane.Shape<>(
          "rows",
          "table_rows WHERE removed_at IS NULL",
          "row_key",
          RowMerger::encode,
          RowMerger::decode);

  private static final TableRow ABSENT = new TableRow("{}", 0, 0);
  private static final String UPSERT =
      """
      INSERT INTO table_rows (table_id, row_key, cells, winner_sources, all_sources,
                              contributing_sources, version, removed_at)
      VALUES (?, ?, ?, ?, ?, ?, ?, ?)
      ON CONFLICT (table_id, row_key) DO UPDATE SET
        cells = excluded.cells, winner_sources = excluded.winner_sources,
        all_sources = excluded.all_sources, contributing_sources = excluded.contributing_sources,
        version = excluded.version, removed_at = excluded.removed_at
      """;
  private static final String RESTATE =
      "UPDATE table_rows SET cells = ?, winner_sources = ?, all_sources = ? WHERE table_id = ? AND"
          + " row_key = ?";

  private final Handle handle;
  private final StoredComposite composite;
  private final RowReader oldLayout;
  private final RowReader newLayout;
  private final List<String> aliases;
  private final long version;
  private final long now;
  private long inserted;
  private long updated;
  private long removed;

  RowMerger(
      Handle handle, StoredComposite composite, TableLayout layout, long version, Instant now) {
    this.version = version;
    this.handle = handle;
    this.composite = composite;
    this.oldLayout = new RowReader(composite.state().layout());
    this.newLayout = new RowReader(layout);
    this.aliases =
        Stream.concat(layout.aliases().stream(), composite.state().layout().aliases().stream())
            .distinct()
            .toList();
    this.now = now.toEpochMilli();
  }

  Changes changes() {
    return new Changes(inserted, updated, removed);
  }

  void merge(Map<String, Optional<TableRow>> rows) {
    Map<String, TableRow> published = composite.rows() == 0 ? Map.of() : published(rows.keySet());
    try (Batch upserts = new Batch(handle, UPSERT);
        Batch restatements = new Batch(handle, RESTATE)) {
      rows.forEach(
          (key, row) -> merge(key, published.get(key), row.orElse(null), upserts, restatements));
    }
  }

  private void merge(
      String key,
      @Nullable TableRow old,
      @Nullable TableRow current,
      Batch upserts,
      Batch restatements) {
    if (Objects.equals(old, current)) {
      return;
    }
    TableRow before = requireNonNullElse(old, ABSENT);
    TableRow after = requireNonNullElse(current, ABSENT);
    Set<String> differing = differingCells(before, after);
    if (old != null && current != null && differing.isEmpty()) {
      // The same values, in another order or from another source: no change that a reader sees.
      restatements.add(
          after.cells(), after.winnerSources(), after.allSources(), composite.tableId(), key);
      return;
    }
    inserted += old == null ? 1 : 0;
    removed += current == null ? 1 : 0;
    updated += old != null && current != null ? 1 : 0;
    TableRow kept = current == null ? before : after;
    upserts.add(
        composite.tableId(),
        key,
        kept.cells(),
        kept.winnerSources(),
        kept.allSources(),
        contributingSources(differing, old, current),
        version,
        current == null ? now : null);
  }

  private String contributingSources(
      Set<String> cells, @Nullable TableRow old, @Nullable TableRow current) {
    Set<String> sources = new HashSet<>();
    if (old != null) {
      sources.addAll(oldLayout.sourcesOf(cells, old));
    }
    if (current != null) {
      sources.addAll(newLayout.sourcesOf(cells, current));
    }
    return ValueJson.array(aliases.stream().filter(sources::contains).map(Value::of).toList());
  }

  private static Set<String> differingCells(TableRow before, TableRow after) {
    Map<String, Value> old = ValueJson.parseObject(before.cells());
    Map<String, Value> current = ValueJson.parseObject(after.cells());
    Set<String> differing = new HashSet<>(old.keySet());
    differing.addAll(current.keySet());
    differing.removeIf(name -> Objects.equals(old.get(name), current.get(name)));
    return differing;
  }

  private Map<String, TableRow> published(Set<String> keys) {
    Query query =
        handle.select(
            "SELECT row_key, cells, winner_sources, all_sources FROM table_rows WHERE table_id = ?"
                + " AND removed_at IS NULL AND row_key IN "
                + Batch.placeholders(keys.size()),
            Batch.arguments(keys, composite.tableId()));
    return query
        .map(
            (row, context) ->
                Map.entry(
                    row.getString(1),
                    new TableRow(row.getString(2), row.getLong(3), row.getLong(4))))
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  private static String encode(TableRow row) {
    return row.winnerSources() + " " + row.allSources() + " " + row.cells();
  }

  private static TableRow decode(String staged) {
    String[] parts = staged.split(" ", 3);
    return new TableRow(parts[2], Long.parseLong(parts[0]), Long.parseLong(parts[1]));
  }
}
