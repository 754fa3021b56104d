package dev.composite.connectors.formats;

import dev.composite.config.value.TotalLabel;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The places above the current row at which a section may have begun: the table's start, a heading,
 * a gap, the end of another section, or the first row of a name. A bounded number is kept.
 */
final class SectionStarts {
  private static final int MOST_STARTS = 64;
  private static final int MOST_NAMES = 1_000;
  private static final int MOST_CELLS_OF_NAMES = 100_000;

  /**
   * @param before the sums of all rows above it
   * @param depth how many levels of sections have just ended
   * @param heading its name, or nothing
   */
  private record SectionStart(ColumnSums before, int depth, String heading) {}

  private final List<SectionStart> starts =
      new ArrayList<>(List.of(new SectionStart(ColumnSums.NONE, 0, "")));

  /** By name, the sums above the latest run of rows that have it. The longest unseen is first. */
  private final Map<String, ColumnSums> runs = new LinkedHashMap<>();

  /** The sums above each start, the nearest first. */
  List<ColumnSums> candidates() {
    List<ColumnSums> nearest = new ArrayList<>(starts.stream().map(SectionStart::before).toList());
    Collections.reverse(nearest);
    return nearest;
  }

  boolean hasHeading(String name) {
    return !name.isEmpty() && starts.stream().anyMatch(start -> start.heading.equals(name));
  }

  @Nullable ColumnSums beforeRunOf(String name) {
    return name.isEmpty() ? null : runs.get(name);
  }

  void seeData(RowNumbers row, RowNumbers above, ColumnSums before) {
    for (int column = 0; column < row.width(); column++) {
      if (row.isWord(column) && !row.text(column).equals(above.text(column))) {
        String name = TotalLabel.nameOf(row.text(column));
        runs.remove(name);
        runs.put(name, before);
      }
    }
    while (runs.size() > Math.min(MOST_NAMES, MOST_CELLS_OF_NAMES / row.width())) {
      runs.remove(runs.keySet().iterator().next());
    }
  }

  void open(ColumnSums before, String heading) {
    add(new SectionStart(before, 0, heading));
  }

  /** Ends a section, so that no other can begin inside it. */
  void close(ColumnSums before, ColumnSums after) {
    int depth = 0;
    while (starts.get(starts.size() - 1).before.rows() > before.rows()) {
      depth = Math.max(depth, starts.remove(starts.size() - 1).depth);
    }
    add(new SectionStart(after, depth + 1, ""));
  }

  /** Of the older starts, those after the smallest sections are the least likely to be needed. */
  private void add(SectionStart start) {
    starts.add(start);
    if (starts.size() > MOST_STARTS) {
      List<SectionStart> older = starts.subList(1, MOST_STARTS / 2);
      older.remove(
          Collections.min(
              older,
              Comparator.comparing((SectionStart old) -> !old.heading.isEmpty())
                  .thenComparing(SectionStart::depth)));
    }
  }
}
