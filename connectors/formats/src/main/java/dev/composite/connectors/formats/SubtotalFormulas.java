package dev.composite.connectors.formats;

import dev.composite.config.value.TotalLabel;
import dev.composite.config.value.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.stream.XMLStreamException;
import org.jspecify.annotations.Nullable;

/**
 * Tells the rows of a sheet that sum up other rows with SUBTOTAL or AGGREGATE. Their values need
 * not add up, since a filter changes them. The same functions also number rows and keep running
 * sums, so a row counts only if it has no value of its own in the column that it sums up.
 *
 * <p>A plain SUM of other rows counts where the row's words would not give it away: it has none, or
 * only a label that reads like a name.
 */
final class SubtotalFormulas {
  private static final int MOST_SHARED = 1_000;
  private static final Pattern CALL =
      Pattern.compile(
          "(?i)[-+=\\s]*+(?:(?:ROUND|IFERROR)\\()*+(?:_xlfn\\.)?(?:SUBTOTAL|AGGREGATE)"
              + "\\((?:\\s*\\d+\\s*,){1,2}+(?<cells>[^()]*+)\\)(?!\\s*\\+\\s*\\d)");
  private static final Pattern PLAIN_SUM =
      Pattern.compile("(?i)[+=\\s]*+SUM\\((?<cells>\\$?([A-Z]+)\\$?\\d+:\\$?\\2\\$?\\d+)\\)\\s*");
  private static final Pattern OF_ANOTHER_SHEET_OR_THIS_ROW = Pattern.compile("(?i)[!@]|#This Row");
  private static final Pattern CELLS = Pattern.compile("([$A-Z]+[$\\d]+)(:[$A-Z]+[$\\d]+)?");

  /**
   * The column that a formula sums up, as its distance from the formula's own.
   *
   * @param distance null if the formula gives the column by a name
   */
  private record Summed(@Nullable Integer distance, boolean isPlainSum) {}

  private final CellRange table;
  private final Map<String, Summed> shared = new LinkedHashMap<>();

  /** By column, from 1. */
  private final Map<Integer, Summed> inRow = new LinkedHashMap<>();

  SubtotalFormulas(CellRange table) {
    this.table = table;
  }

  /** Reads the formula that the part is at. Only the first of those that are shared has a text. */
  void read(XmlPart xml, long row, int column) throws XMLStreamException {
    String group = xml.attribute("si");
    String formula = xml.text();
    Summed summed = formula.isEmpty() ? shared.get(group) : summedBy(formula, row, column);
    if (summed == null) {
      return;
    }
    inRow.put(column, summed);
    if (!group.isEmpty()) {
      shared.put(group, summed);
    }
    if (shared.size() > MOST_SHARED) {
      shared.remove(shared.keySet().iterator().next());
    }
  }

  /** Whether the row whose formulas were read last is a subtotal. Its cells start at column A. */
  boolean endRow(Line row) {
    if (inRow.isEmpty()) {
      return false;
    }
    List<Value> own = new ArrayList<>(row.cells());
    inRow.keySet().forEach(column -> SheetRows.put(own, column, Value.EMPTY));
    Line rest = new Line(row.number(), own, null);
    boolean isSubtotal =
        inRow.entrySet().stream().anyMatch(cell -> lacks(rest, cell.getKey(), cell.getValue()));
    inRow.clear();
    return isSubtotal;
  }

  private static boolean lacks(Line rest, int column, Summed summed) {
    Integer distance = summed.distance();
    if (summed.isPlainSum()) {
      return Objects.equals(distance, 0)
          && rest.cells().stream().allMatch(SubtotalFormulas::leavesItInDoubt);
    }
    return distance == null
        ? rest.filled() <= 2 && rest.cells().stream().noneMatch(HeaderSearch::isFigure)
        : rest.cell(Math.max(0, column + distance - 1)).isEmpty();
  }

  private static boolean leavesItInDoubt(Value cell) {
    TotalLabel label = TotalLabel.of(cell.text());
    return cell.isEmpty() || (label != null && label.certainty() == TotalLabel.Certainty.POSSIBLE);
  }

  private @Nullable Summed summedBy(String formula, long row, int column) {
    boolean isPlainSum = PLAIN_SUM.matcher(formula).matches();
    Matcher call = (isPlainSum ? PLAIN_SUM : CALL).matcher(formula);
    if (!call.lookingAt() || OF_ANOTHER_SHEET_OR_THIS_ROW.matcher(call.group("cells")).find()) {
      return null;
    }
    Matcher cells = CELLS.matcher(call.group("cells").strip());
    CellRange range =
        cells.lookingAt()
            ? CellRange.parse(cells.group() + (cells.group(2) == null ? ":" + cells.group() : ""))
                .orElse(null)
            : null;
    if (range == null) {
      return new Summed(null, isPlainSum);
    }
    boolean takesInItsRow = range.firstRow() <= row && row <= range.lastRow();
    boolean isOfTheTable =
        table.firstRow() <= range.firstRow() && range.lastRow() <= table.lastRow();
    return takesInItsRow || (isPlainSum && !isOfTheTable)
        ? null
        : new Summed(range.firstColumn() - column, isPlainSum);
  }
}
