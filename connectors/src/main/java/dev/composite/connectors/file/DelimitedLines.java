package dev.composite.connectors.file;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.CsvRecordHandler;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.composite.config.value.Limits;
import dev.composite.config.value.Value;
import dev.composite.connectors.record.UnreadableSourceException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** The lines of delimited text. Cells are text, kept as typed. */
final class DelimitedLines implements Iterator<Line> {
  private static final int PARSER_CHARACTERS = Limits.RECORD_CHARACTERS + (1 << 20);

  private final String file;
  private final RecordGuard guard;
  private final Iterator<CsvRecord> records;
  private long linesCut;

  DelimitedLines(String file, Reader text, char delimiter) {
    this.file = file;
    guard = new RecordGuard(text, delimiter, file);
    CsvRecordHandler handler =
        CsvRecordHandler.builder()
            .maxFields(Limits.RECORD_FIELDS + 2)
            .maxFieldSize(PARSER_CHARACTERS)
            .maxRecordSize(PARSER_CHARACTERS)
            .build();
    records =
        CsvReader.builder()
            .fieldSeparator(delimiter)
            .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
            .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
            .maxBufferSize(2 * PARSER_CHARACTERS)
            .build(handler, guard)
            .iterator();
  }

  @Override
  public boolean hasNext() {
    try {
      return records.hasNext();
    } catch (CsvParseException failure) {
      throw failure.getCause() instanceof UnreadableSourceException unreadable
          ? unreadable
          : new UnreadableSourceException(
              file + " is not valid delimited text: " + failure.getMessage());
    }
  }

  @Override
  public Line next() {
    CsvRecord record = records.next();
    long number = record.getStartingLineNumber() + linesCut;
    RecordGuard.Cut cut = guard.cutFrom(record.getFields());
    linesCut += cut == null ? 0 : cut.lines();
    List<Value> cells = new ArrayList<>(record.getFieldCount());
    for (int column = 0; column < record.getFieldCount() - (cut == null ? 0 : 1); column++) {
      cells.add(Value.of(record.getField(column)));
    }
    return new Line(number, cells, cut == null ? null : cut.problem());
  }
}
