package dev.composite.store.rows;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.composite.config.table.ActivityCode;
import dev.composite.config.table.Finding;
import dev.composite.config.table.RowReader;
import dev.composite.config.table.TableLayout;
import dev.composite.config.table.TableRow;
import dev.composite.config.value.Json;
import dev.composite.config.value.Texts;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueJson;
import dev.composite.store.Inserts;
import dev.composite.store.StatementBatch;
import dev.composite.store.versions.Close;
import dev.composite.store.versions.Closes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * Lists the rows that differ from one close. It compares the closed rows that meet the close's
 * conditions with the present ones that do, by the columns that were closed.
 *
 * <p>A row that is not listed is as it was closed, so its change alone tells whether it must be.
 * For one that is listed, the closed values are kept.
 */
public final class LateChanges {
  private static final String OF_CLOSE =
      " FROM late_changes WHERE table_id = ? AND close_number = ?";

  /** The values of a row that is absent, or does not meet the conditions. */
  private static final String NO_ROW = "";

  private final Handle handle;
  private final long tableId;
  private final Close close;
  private final RowConditions conditions;
  private final Instant now;

  private record RowValues(String key, @Nullable List<Value> before, @Nullable List<Value> after) {}

  public LateChanges(Handle handle, long tableId, Close close, Instant now) {
    this.handle = handle;
    this.tableId = tableId;
    this.close = close;
    this.now = now;
    conditions = Json.read(new Closes(handle, tableId).filterOf(close), RowConditions.class);
  }

  public static List<LateChanges> ofStanding(Handle handle, long tableId, Instant now) {
    return new Closes(handle, tableId)
        .standing().stream().map(close -> new LateChanges(handle, tableId, close, now)).toList();
  }

  /** Takes a page of changes. Its rows are read once for all closes that have the same columns. */
  public static void follow(List<LateChanges> closes, List<RowEntry> page) {
    Map<List<String>, List<RowValues>> byColumns = new HashMap<>();
    for (LateChanges each : closes) {
      each.follow(
          byColumns.computeIfAbsent(each.conditions.columns(), columns -> read(page, columns)));
    }
  }

  /** For a close that has ended. */
  public void clear() {
    handle.execute("DELETE" + OF_CLOSE, tableId, close.number());
    String sql = "DELETE FROM findings WHERE table_id = ? AND code = ? AND column_name = ?";
    handle.execute(sql, tableId, ActivityCode.CHANGED_SINCE_CLOSE.name(), close.name());
  }

  /** For a row that has been erased from the close. */
  public void forget(String key) {
    handle.execute("DELETE" + OF_CLOSE + " AND row_key = ?", tableId, close.number(), key);
    FindingWriter.write(handle, tableId, Stream.of(finding(key, NO_ROW, NO_ROW)), now);
  }

  private static List<RowValues> read(List<RowEntry> page, List<String> columns) {
    RowReader reader =
        new RowReader(
            new TableLayout(
                List.of(),
                columns.stream()
                    .map(name -> new TableLayout.Column(name, List.of(), null))
                    .toList()));
    return page.stream()
        .map(
            entry ->
                new RowValues(
                    entry.key(), valuesOf(entry.before(), reader), valuesOf(entry.after(), reader)))
        .toList();
  }

  private static @Nullable List<Value> valuesOf(@Nullable TableRow row, RowReader reader) {
    return row == null ? null : reader.values(row.cells());
  }

  private void follow(List<RowValues> page) {
    Map<String, String> closed = new HashMap<>();
    Map<String, String> current = new TreeMap<>();
    for (RowValues row : page) {
      String before = watched(row.before());
      String after = watched(row.after());
      if (!before.equals(after)) {
        closed.put(row.key(), before);
        current.put(row.key(), after);
      }
    }
    if (!current.isEmpty()) {
      String sql =
          "SELECT row_key, closed_values"
              + OF_CLOSE
              + StatementBatch.among("row_key", current.keySet());
      handle
          .select(sql, StatementBatch.arguments(current.keySet(), tableId, close.number()))
          .map((row, context) -> Map.entry(row.getString(1), row.getString(2)))
          .forEach(listed -> closed.put(listed.getKey(), listed.getValue()));
      write(closed, current);
    }
  }

  private String watched(@Nullable List<Value> row) {
    return row != null && conditions.areMetBy(row) ? ValueJson.array(row) : NO_ROW;
  }

  private void write(Map<String, String> closed, Map<String, String> current) {
    List<FindingEntry> findings = new ArrayList<>();
    try (Inserts listings =
            new Inserts(handle, "INSERT INTO late_changes VALUES <rows> ON CONFLICT DO NOTHING");
        StatementBatch clearings =
            new StatementBatch(handle, "DELETE" + OF_CLOSE + " AND row_key = ?")) {
      current.forEach(
          (key, values) -> {
            String then = requireNonNull(closed.get(key));
            if (then.equals(values)) {
              clearings.add(tableId, close.number(), key);
            } else {
              listings.add(tableId, close.number(), key, then);
            }
            findings.add(finding(key, then, values));
          });
    }
    FindingWriter.write(handle, tableId, findings.stream(), now);
    handle.execute("UPDATE folds SET revision = revision + 1 WHERE table_id = ?", tableId);
  }

  private FindingEntry finding(String key, String closed, String current) {
    Finding note =
        new Finding(
            ActivityCode.CHANGED_SINCE_CLOSE,
            "",
            close.name(),
            Finding.subject(RowComparison.label(key)),
            describe(closed, current));
    return new FindingEntry(note.id(key), closed.equals(current) ? null : note);
  }

  private String describe(String closed, String current) {
    if (closed.isEmpty() || current.isEmpty()) {
      return closed.isEmpty() ? "it was not among the closed rows" : "it is no longer among them";
    }
    List<Value> before = ValueJson.parseArray(closed);
    List<Value> after = ValueJson.parseArray(current);
    return IntStream.range(0, before.size())
        .filter(column -> !before.get(column).equals(after.get(column)))
        .mapToObj(
            column ->
                "%s was %s and is %s"
                    .formatted(
                        conditions.columns().get(column),
                        shown(before.get(column)),
                        shown(after.get(column))))
        .collect(joining(", "));
  }

  private static String shown(Value cell) {
    return cell.isEmpty() ? "empty" : Texts.excerpt(cell.text());
  }
}
