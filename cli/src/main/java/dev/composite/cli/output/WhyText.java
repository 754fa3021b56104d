package dev.composite.cli.output;

import dev.composite.config.table.RowTrace;
import dev.composite.config.value.Texts;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueJson;
import dev.composite.host.preview.Explanation;
import dev.composite.store.activity.RowRecord;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An explanation of one row, for people. */
public final class WhyText {
  private WhyText() {}

  public static List<String> lines(String id, Explanation why) {
    List<String> lines =
        new ArrayList<>(Sections.wrap(id + " " + why.key() + ": " + why.verdict()).toList());
    RowTrace trace = why.trace();
    String worked = trace.cells();
    Map<String, Value> row =
        why.row() != null || worked == null ? why.row() : ValueJson.parseObject(worked);
    Sections.add(lines, why.isPresent() ? "Row" : "It would be", table(row));
    Sections.add(lines, "Nearest keys", why.nearestKeys().stream());
    Sections.add(
        lines,
        "No match",
        why.misses().stream().map(Explanation.FailedMatch::explain).flatMap(Sections::wrap));
    trace
        .sources()
        .forEach(
            (alias, rows) ->
                Sections.add(
                    lines,
                    "Source " + alias + ": " + Texts.count(rows.count(), "row"),
                    table(rows)));
    trace
        .rollups()
        .forEach(
            (column, rows) ->
                Sections.add(
                    lines,
                    "Behind " + column + ": " + Texts.count(rows.count(), "value"),
                    table(rows)));
    if (why.hasMovedOn()) {
      Sections.add(
          lines,
          "The sources have moved on"
              + (why.review() == null ? "" : ", and review " + why.review() + " holds the change"),
          why.published() == null
              ? Stream.of("The published table has no such row.")
              : Stream.concat(Stream.of("The published table has:"), table(why.published())));
    }
    RowRecord stored = why.stored();
    if (stored != null) {
      Sections.add(lines, "Last change", Stream.of(describe(stored)));
      Sections.add(
          lines,
          "Not delivered",
          stored.refusals().entrySet().stream()
              .map(refusal -> refusal.getKey() + " has refused the row: " + refusal.getValue())
              .flatMap(Sections::wrap));
    }
    Sections.add(lines, "Other rows that fit", why.otherKeys().stream());
    return lines;
  }

  private static String describe(RowRecord stored) {
    Instant time = stored.changedAt();
    return "%s in version %s%s, from %s."
        .formatted(
            stored.stored().isRemoved() ? "Removed" : "Written",
            stored.stored().version(),
            time == null ? "" : " at " + Sections.time(time),
            stored.contributingSources().isEmpty()
                ? "no source"
                : String.join(", ", stored.contributingSources()));
  }

  private static Stream<String> table(@Nullable Map<String, Value> row) {
    return row == null
        ? Stream.empty()
        : RowTable.firstLines(List.copyOf(row.keySet()), List.of(List.copyOf(row.values())), 1)
            .stream();
  }

  private static Stream<String> table(RowTrace.RowSample rows) {
    List<Map<String, Value>> cells =
        rows.first().stream().map(row -> ValueJson.parseObject(row.cells())).toList();
    List<String> fields = cells.stream().flatMap(row -> row.keySet().stream()).distinct().toList();
    List<List<Value>> grid =
        IntStream.range(0, cells.size())
            .mapToObj(
                row ->
                    fields.stream()
                        .map(field -> cells.get(row).getOrDefault(field, Value.EMPTY))
                        .toList())
            .toList();
    if (grid.isEmpty()) {
      return Stream.empty();
    }
    // A place may be longer than a cell is shown, so it follows its row.
    List<String> lines = RowTable.firstLines(fields, grid, rows.count());
    int headings = 2;
    IntStream.range(0, grid.size())
        .forEach(
            row ->
                lines.set(
                    headings + row,
                    lines.get(headings + row) + "  (" + rows.first().get(row).place() + ")"));
    return lines.stream();
  }
}
