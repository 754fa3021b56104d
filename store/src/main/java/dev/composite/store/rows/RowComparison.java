package dev.composite.store.rows;

import static java.util.Objects.requireNonNull;

import dev.composite.config.table.RowReader;
import dev.composite.config.table.TableLayout;
import dev.composite.config.table.TableRow;
import dev.composite.config.value.Keys;
import dev.composite.config.value.Texts;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueJson;
import dev.composite.store.StatementBatch;
import dev.composite.store.StoredComposite;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.StatementContext;
import org.jspecify.annotations.Nullable;

/**
 * Compares published rows with those that may replace them, each by its own layout. Null is a row
 * that is absent.
 */
public final class RowComparison {
  private static final String LIVE_ROWS =
      "SELECT row_key, cells, winner_sources, all_sources FROM table_rows WHERE table_id = ? AND"
          + " removed_at IS NULL";
  private static final Pattern HASH = Pattern.compile("\\b[0-9a-f]{32}, \\d+");

  private final RowReader oldLayout;
  private final RowReader newLayout;
  private final List<String> aliases;

  public RowComparison(TableLayout published, TableLayout layout) {
    oldLayout = new RowReader(published);
    newLayout = new RowReader(layout);
    aliases =
        Stream.concat(layout.aliases().stream(), published.aliases().stream()).distinct().toList();
  }

  /** All of a table's live rows, in key order. The stream must be closed. */
  public static Stream<Map.Entry<String, TableRow>> all(Handle handle, StoredComposite composite) {
    return handle
        .select(LIVE_ROWS + " ORDER BY row_key", composite.tableId())
        .map(RowComparison::read)
        .stream();
  }

  /** The live rows that a table has for a page of keys. */
  public static Map<String, TableRow> published(
      Handle handle, StoredComposite composite, Collection<String> keys) {
    if (composite.rows() == 0) {
      return Map.of();
    }
    return handle
        .select(
            LIVE_ROWS + StatementBatch.among("row_key", keys),
            StatementBatch.arguments(keys, composite.tableId()))
        .map(RowComparison::read)
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  /** The aliases that feed the cells which differ; empty if a reader would see no change. */
  public Optional<List<String>> contributingSources(
      @Nullable TableRow old, @Nullable TableRow current) {
    if (Objects.equals(old, current)) {
      return Optional.empty();
    }
    Set<String> cells =
        old == null || current == null
            ? ValueJson.parseNames(requireNonNull(old == null ? current : old).cells())
            : differingCells(old, current);
    if (old != null && current != null && cells.isEmpty()) {
      return Optional.empty();
    }
    Set<String> sources = new HashSet<>();
    if (old != null) {
      sources.addAll(oldLayout.sourcesOf(cells, old));
    }
    if (current != null) {
      sources.addAll(newLayout.sourcesOf(cells, current));
    }
    return Optional.of(aliases.stream().filter(sources::contains).toList());
  }

  /** Whether the same cells of both have failed. */
  static boolean failAlike(TableRow old, TableRow current) {
    return ValueJson.parseFailures(old.cells())
        .keySet()
        .equals(ValueJson.parseFailures(current.cells()).keySet());
  }

  public Optional<SampleChange> describe(
      String key, @Nullable TableRow old, @Nullable TableRow current) {
    return contributingSources(old, current)
        .map(sources -> new SampleChange(label(key), excerpts(old), excerpts(current), sources));
  }

  /** A row of a source without a key is known by a hash, which says nothing to a person. */
  private static String label(String key) {
    return HASH.matcher(Keys.labelOfPublished(key)).replaceAll("(no key)");
  }

  private static Set<String> differingCells(TableRow before, TableRow after) {
    Map<String, Value> old = ValueJson.parseObject(before.cells());
    Map<String, Value> current = ValueJson.parseObject(after.cells());
    Set<String> differing = new HashSet<>(old.keySet());
    differing.addAll(current.keySet());
    differing.removeIf(name -> Objects.equals(old.get(name), current.get(name)));
    return differing;
  }

  private static @Nullable Map<String, String> excerpts(@Nullable TableRow row) {
    if (row == null) {
      return null;
    }
    Map<String, String> cells = new LinkedHashMap<>();
    ValueJson.parseObject(row.cells())
        .forEach((name, value) -> cells.put(name, Texts.excerpt(value.text())));
    return cells;
  }

  private static Map.Entry<String, TableRow> read(ResultSet row, StatementContext context)
      throws SQLException {
    return Map.entry(
        row.getString(1), new TableRow(StoredRow.cellsOf(row), row.getLong(3), row.getLong(4)));
  }
}
