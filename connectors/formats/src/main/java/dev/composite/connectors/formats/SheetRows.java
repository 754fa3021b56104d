package dev.composite.connectors.formats;

import dev.composite.config.value.JsonFlattener;
import dev.composite.config.value.Limits;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueException;
import java.util.ArrayList;
import java.util.List;
import javax.xml.stream.XMLStreamException;
import org.jspecify.annotations.Nullable;

/**
 * A sheet's rows, whole and as they are saved. A row or a cell without a reference follows the
 * last.
 */
final class SheetRows {
  /** ZZZ, which is a little past any spreadsheet's last column. */
  private static final int LAST_COLUMN = 18_278;

  private static final int LETTERS = 26;

  private final XmlPart xml;
  private final WorkbookCells cells;
  private final CellRange range;
  private long number;

  /** Cells outside the range's columns are left empty. */
  SheetRows(XmlPart xml, WorkbookCells cells, CellRange range) {
    this.xml = xml;
    this.cells = cells;
    this.range = range;
  }

  /** Null after the last row. The cells start at column A, and may be changed. */
  @Nullable Line next() throws XMLStreamException {
    return xml.nextNamed("row", "sheetData") ? readRow() : null;
  }

  private Line readRow() throws XMLStreamException {
    String written = xml.attribute("r");
    number = written.isEmpty() ? number + 1 : Long.parseLong(written);
    List<Value> values = new ArrayList<>();
    String problem = null;
    long characters = 0;
    int column = 0;
    while (xml.nextNamed("c", "row")) {
      String reference = xml.attribute("r");
      column = columnOf(reference, column + 1);
      if (written.isEmpty() && !reference.isEmpty()) {
        number = Long.parseLong(reference.replaceAll("\\D", ""));
      }
      if (problem != null || column < range.firstColumn() || column > range.lastColumn()) {
        continue;
      }
      try {
        Value value = cells.read(xml, number, column);
        put(values, column, value);
        characters += value instanceof Value.Text ? value.text().length() : 0;
      } catch (ValueException pastALimit) {
        problem = pastALimit.reason();
      }
      if (characters > Limits.RECORD_CHARACTERS || column > Limits.RECORD_FIELDS) {
        problem = JsonFlattener.TOO_LARGE;
      }
    }
    return new Line(number, values, problem);
  }

  /** The column counts from 1. */
  static void put(List<Value> cells, int column, Value value) {
    while (cells.size() < column) {
      cells.add(Value.EMPTY);
    }
    cells.set(column - 1, value);
  }

  private static int columnOf(String reference, int following) throws XMLStreamException {
    int column = 0;
    for (int index = 0; index < reference.length() && column <= LAST_COLUMN; index++) {
      char letter = Character.toUpperCase(reference.charAt(index));
      column = letter >= 'A' && letter <= 'Z' ? column * LETTERS + letter - 'A' + 1 : column;
    }
    column = column == 0 ? following : column;
    if (column > LAST_COLUMN) {
      throw new XMLStreamException("a cell is past the last column");
    }
    return column;
  }
}
