package dev.composite.connectors.formats;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.CsvRecordHandler;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.composite.config.value.Limits;
import dev.composite.config.value.Value;
import dev.composite.spi.ConnectorException;
import dev.composite.spi.RecordSink;
import java.io.Reader;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The lines of delimited text. Cells are text, kept as typed. */
final class DelimitedLines implements Iterator<Line> {
  private static final int PARSER_CHARACTERS = Limits.RECORD_CHARACTERS + (1 << 20);

  /** How exports keep a spreadsheet from dropping the zeros of a code. */
  private static final Pattern TEXT_FORMULA = Pattern.compile("=\"((?:[^\"]++|\"\")*+)\"");

  private final String file;
  private final boolean opensFormulas;
  private final boolean separatesByTabs;
  private final RecordGuard guard;
  private final Iterator<CsvRecord> records;
  private long linesCut;
  private long lastNumber;
  private boolean hadFormulas;

  /** The first line with a quoted cell that looks like whole rows, as a stray quote makes; or 0. */
  private long firstWithQuotedLines;

  DelimitedLines(String file, Reader text, CsvDialect dialect) {
    this.file = file;
    opensFormulas = dialect.opensFormulas();
    separatesByTabs = dialect.delimiter() == '\t';
    guard = new RecordGuard(text, dialect, file);
    CsvRecordHandler handler =
        CsvRecordHandler.builder()
            .maxFields(Limits.RECORD_FIELDS + 2)
            .maxFieldSize(PARSER_CHARACTERS)
            .maxRecordSize(PARSER_CHARACTERS)
            .build();
    records =
        CsvReader.builder()
            .fieldSeparator(dialect.delimiter())
            .quoteCharacter(dialect.quote())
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
      throw failure.getCause() instanceof ConnectorException unreadable
          ? unreadable
          : ConnectorException.misconfigured(
              file + " is not valid delimited text: " + failure.getMessage());
    }
  }

  @Override
  public Line next() {
    CsvRecord record = records.next();
    long number = record.getStartingLineNumber() + linesCut;
    lastNumber = number;
    RecordGuard.Cut cut = guard.cutFrom(record.getFields());
    linesCut += cut == null ? 0 : cut.lines();
    List<Value> cells = new ArrayList<>(record.getFieldCount());
    for (int column = 0; column < record.getFieldCount() - (cut == null ? 0 : 1); column++) {
      String cell = record.getField(column);
      if (firstWithQuotedLines == 0
          && separatesByTabs
          && cell.contains("\t")
          && cell.contains("\n")) {
        firstWithQuotedLines = number;
      }
      cells.add(Value.of(opened(cell)));
    }
    return new Line(number, cells, cut == null ? null : cut.problem());
  }

  /** Once all are read: the number of the last line if it has no line end, or 0. */
  long unendedLine() {
    return guard.endsALine() ? 0 : lastNumber;
  }

  /** What has been assumed of the lines so far. */
  void tell(RecordSink sink) {
    if (firstWithQuotedLines > 0) {
      String quoted = "several lines in one quoted cell on line " + firstWithQuotedLines;
      sink.assume(AsWritten.QUOTES.unless(quoted));
    }
    if (hadFormulas) {
      sink.assume(AsWritten.FORMULAS.unless("the text inside =\"…\""));
    }
  }

  private String opened(String cell) {
    if (!opensFormulas || cell.isEmpty() || cell.charAt(0) != '=') {
      return cell;
    }
    Matcher formula = TEXT_FORMULA.matcher(cell);
    if (!formula.matches()) {
      return cell;
    }
    hadFormulas = true;
    return formula.group(1).replace("\"\"", "\"");
  }
}
