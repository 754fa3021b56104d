package dev.composite.cli.output;

import dev.composite.config.value.Numbers;
import dev.composite.config.value.Texts;
import dev.composite.config.value.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalLong;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jline.utils.WCWidth;

/** The first rows of a table, in aligned columns. */
public final class RowTable {
  private static final int CELL_CODE_POINTS = 40;
  private static final String GAP = "  ";

  private RowTable() {}

  /** The total is how many rows the stream has, if that is known without reading them. */
  public static List<String> lines(
      List<String> columns, Stream<List<Value>> rows, long limit, OptionalLong total) {
    Iterator<List<Value>> remaining = rows.iterator();
    List<List<String>> grid =
        new ArrayList<>(List.of(columns.stream().map(RowTable::shorten).toList()));
    boolean[] hasText = new boolean[columns.size()];
    while (grid.size() <= limit && remaining.hasNext()) {
      List<Value> row = remaining.next();
      grid.add(row.stream().map(value -> shorten(value.text())).toList());
      for (int column = 0; column < hasText.length; column++) {
        hasText[column] |= !row.get(column).isEmpty() && Numbers.read(row.get(column)) == null;
      }
    }
    int shown = grid.size() - 1;
    int[] widths = new int[columns.size()];
    Arrays.setAll(
        widths,
        column -> grid.stream().mapToInt(cells -> width(cells.get(column))).max().orElse(0));
    grid.add(1, Arrays.stream(widths).mapToObj("-"::repeat).toList());

    List<String> lines = new ArrayList<>();
    grid.forEach(cells -> lines.add(align(cells, widths, hasText)));
    if (remaining.hasNext()) {
      String more =
          total.isPresent() ? Texts.count(total.getAsLong() - shown, "more row") : "more rows";
      lines.add("… and " + more + ". `composite rows --format csv` gives all.");
    } else if (shown == 0) {
      lines.add("(no rows)");
    }
    return lines;
  }

  /** Rows that are the first of a table which is not published, and so cannot be listed. */
  static List<String> firstLines(List<String> columns, List<List<Value>> rows, long total) {
    List<String> lines = lines(columns, rows.stream(), rows.size(), OptionalLong.empty());
    if (total > rows.size()) {
      lines.add("… and " + Texts.count(total - rows.size(), "more row") + ".");
    }
    return lines;
  }

  /** Columns of numbers are aligned to the right. */
  private static String align(List<String> cells, int[] widths, boolean[] hasText) {
    StringJoiner line = new StringJoiner(GAP);
    for (int column = 0; column < widths.length; column++) {
      String cell = cells.get(column);
      String padding = " ".repeat(widths[column] - width(cell));
      line.add(hasText[column] ? cell + padding : padding + cell);
    }
    return line.toString();
  }

  private static String shorten(String text) {
    return Terminal.printable(Texts.excerpt(text, CELL_CODE_POINTS));
  }

  private static int width(String text) {
    return text.codePoints().map(point -> Math.max(0, WCWidth.wcwidth(point))).sum();
  }
}
