package dev.composite.connectors.pigment;

import de.siegmar.fastcsv.writer.CsvWriter;
import dev.composite.config.value.FieldType;
import dev.composite.config.value.Schema;
import dev.composite.config.value.Value;
import dev.composite.spi.ConnectorException;
import dev.composite.spi.ScratchFile;
import dev.composite.spi.TargetRow;
import java.io.IOException;
import java.io.Serializable;
import java.io.Writer;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How an import configuration reads its file, which the API does not tell. Under the wrong decimal
 * mark 1.125 would pass for 1125, so a fraction is written only where the mark is known.
 *
 * @param decimal null unless the definition gives it
 */
record CsvLayout(char delimiter, @Nullable String decimal) implements Serializable {
  private static final Pattern FRACTION = Pattern.compile("[-+]?\\d*\\.\\d+");

  /** Returns the number of rows. */
  long write(Schema columns, Stream<TargetRow> rows, ScratchFile file) throws IOException {
    Writer text = file.writer();
    CsvWriter csv = CsvWriter.builder().fieldSeparator(delimiter).bufferSize(0).build(text);
    csv.writeRecord(columns.names());
    long count = 0;
    for (Iterator<TargetRow> rest = rows.iterator(); rest.hasNext(); count++) {
      List<Value> cells = rest.next().values();
      csv.writeRecord(
          IntStream.range(0, cells.size())
              .mapToObj(column -> textOf(cells.get(column), columns, column))
              .toList());
    }
    text.flush();
    return count;
  }

  private String textOf(Value cell, Schema columns, int column) {
    boolean keepsPoints = decimal == null ? delimiter == ',' : decimal.equals(".");
    if (keepsPoints || !FRACTION.matcher(cell.text()).matches()) {
      return cell.text();
    }
    String name = columns.names().get(column);
    boolean isNumber = cell instanceof Value.Decimal;
    if (!isNumber && columns.typeOf(name) == FieldType.TEXT) {
      return cell.text();
    }
    if (decimal == null) {
      throw ConnectorException.misconfigured(
          ("The column `%s` has fractions, and between semicolons Pigment may expect either decimal"
                  + " mark. Set `decimal` to \".\" or \",\", as the import configuration has it.")
              .formatted(name));
    }
    if (!isNumber) {
      throw ConnectorException.misconfigured(
          ("The column `%s` has text that looks like a fraction, which Pigment may misread. Give it"
                  + " `type: number` to send a decimal comma, or `type: text` to send it as it is.")
              .formatted(name));
    }
    return cell.text().replace('.', ',');
  }
}
