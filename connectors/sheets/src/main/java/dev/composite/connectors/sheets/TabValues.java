package dev.composite.connectors.sheets;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import dev.composite.config.value.Value;
import dev.composite.spi.ConnectorException;
import dev.composite.spi.TargetRow;
import java.io.IOException;
import java.io.OutputStream;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/**
 * The rows that write a table into a tab and blank whatever else was there, one a line, as JSON.
 */
final class TabValues {
  private static final int CELL_CHARACTERS = 50_000;
  private static final MathContext KEPT_DIGITS = new MathContext(15, RoundingMode.HALF_UP);
  private static final int LEAST_EXPONENT = -300;
  private static final JsonFactory JSON = new JsonFactory();

  private final String target;
  private final JsonGenerator json;
  private final List<String> names;
  private final Content old;
  private final Content content = new Content();
  private final Map<String, String> refused = new HashMap<>();

  /** The output is left open. */
  TabValues(String target, OutputStream output, List<String> names, Content old)
      throws IOException {
    this.target = target;
    json = JSON.createGenerator(output).setRootValueSeparator(new SerializedString("\n"));
    this.names = names;
    this.old = old;
  }

  void write(Iterator<TargetRow> rows) throws IOException {
    add(names.stream().map(Value::of).toList());
    while (rows.hasNext()) {
      TargetRow row = rows.next();
      if (row.values().stream().anyMatch(cell -> cell.text().length() > CELL_CHARACTERS)) {
        refused.put(row.key(), "a cell of a sheet holds at most 50,000 characters");
      } else {
        add(row.values().stream().map(TabValues::asKept).toList());
      }
    }
    for (long row = content.rows(); row < old.rows(); row++) {
      writeRow(List.of());
    }
    json.flush();
  }

  Content content() {
    return content;
  }

  Map<String, String> refused() {
    return refused;
  }

  /** To send what is left would empty the tab without a review. */
  boolean hasRefusedAll() {
    return content.rows() == 1 && !refused.isEmpty();
  }

  long height() {
    return Math.max(content.rows(), old.rows());
  }

  int width() {
    return Math.max(names.size(), old.columns());
  }

  /**
   * A sheet keeps 15 digits, so a longer whole number, which may be an id, goes as text. So does a
   * date.
   */
  private static Value asKept(Value value) {
    if (value instanceof Value.Decimal decimal) {
      int wholeDigits = decimal.number().precision() - decimal.number().scale();
      if (wholeDigits <= KEPT_DIGITS.getPrecision() && wholeDigits > LEAST_EXPONENT) {
        return Value.of(decimal.number().round(KEPT_DIGITS));
      }
    }
    return value instanceof Value.Bool ? value : Value.of(value.text());
  }

  private void add(List<Value> row) throws IOException {
    content.add(row);
    if (content.rows() * names.size() > GridSize.MOST_CELLS) {
      throw ConnectorException.misconfigured(
          "The table is too large for "
              + target
              + ": a spreadsheet holds 10 million cells. Roll it up, or `map` fewer columns.");
    }
    writeRow(row);
  }

  private void writeRow(List<Value> row) throws IOException {
    json.writeStartArray();
    for (int column = 0; column < width(); column++) {
      Value cell = column < row.size() ? row.get(column) : Value.EMPTY;
      if (cell instanceof Value.Decimal || cell instanceof Value.Bool) {
        json.writeRawValue(cell.text());
      } else {
        json.writeString(cell.text());
      }
    }
    json.writeEndArray();
  }
}
