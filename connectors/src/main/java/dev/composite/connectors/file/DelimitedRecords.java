package dev.composite.connectors.file;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.CsvRecordHandler;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.composite.config.plan.FileOrigin;
import dev.composite.config.value.FieldNames;
import dev.composite.config.value.Limits;
import dev.composite.config.value.Texts;
import dev.composite.config.value.Value;
import dev.composite.connectors.record.RawRecord;
import dev.composite.connectors.record.RecordSink;
import dev.composite.connectors.record.UniqueNames;
import dev.composite.connectors.record.UnreadableSourceException;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads CSV and TSV. Cells are text, kept as typed; blank rows are skipped, and short ones padded.
 */
final class DelimitedRecords {
  private static final int PARSER_CHARACTERS = Limits.RECORD_CHARACTERS + (1 << 20);

  private final String file;
  private final FileOrigin origin;
  private final RecordSink sink;

  DelimitedRecords(String file, FileOrigin origin, RecordSink sink) {
    this.file = file;
    this.origin = origin;
    this.sink = sink;
  }

  void read(Reader text, char delimiter) throws IOException {
    RecordGuard guard = new RecordGuard(text, delimiter, file);
    try (CsvReader<CsvRecord> records = parser(guard, delimiter)) {
      FieldNames header = origin.header().isEmpty() ? null : announce(origin.header());
      long linesCut = 0;
      for (CsvRecord record : records) {
        List<String> cells = record.getFields();
        long line = record.getStartingLineNumber() + linesCut;
        Supplier<String> place = () -> file + " line " + line;
        RecordGuard.Cut cut = guard.cutFrom(cells);
        linesCut += cut == null ? 0 : cut.lines();
        if (isBlankRow(cells)) {
          continue;
        }
        if (header == null) {
          header = readHeader(cells, cut);
        } else if (!sink.record(
            cut == null ? toRecord(place, header, cells) : RawRecord.bad(place, cut.problem()))) {
          return;
        }
      }
      if (header == null) {
        throw new UnreadableSourceException(
            file + " has no header. Add a line that names its fields.");
      }
    } catch (CsvParseException failure) {
      if (failure.getCause() instanceof UnreadableSourceException unreadable) {
        throw unreadable;
      }
      throw new UnreadableSourceException(
          file + " is not valid delimited text: " + failure.getMessage());
    }
  }

  private static CsvReader<CsvRecord> parser(Reader text, char delimiter) {
    CsvRecordHandler handler =
        CsvRecordHandler.builder()
            .maxFields(Limits.RECORD_FIELDS + 2)
            .maxFieldSize(PARSER_CHARACTERS)
            .maxRecordSize(PARSER_CHARACTERS)
            .build();
    return CsvReader.builder()
        .fieldSeparator(delimiter)
        .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
        .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
        .maxBufferSize(2 * PARSER_CHARACTERS)
        .build(handler, text);
  }

  private FieldNames readHeader(List<String> cells, RecordGuard.@Nullable Cut cut) {
    if (cut != null) {
      throw new UnreadableSourceException(
          "The header of " + file + " cannot be read: " + cut.problem() + ".");
    }
    return announce(cells.subList(0, usedWidth(cells)));
  }

  private FieldNames announce(List<String> written) {
    Set<String> taken = new HashSet<>();
    List<String> names = new ArrayList<>();
    for (String cell : written) {
      String name = Texts.trim(cell);
      names.add(UniqueNames.claim(name.isEmpty() ? "column_" + (names.size() + 1) : name, taken));
    }
    FieldNames header = new FieldNames(names);
    sink.header(file, header, Map.of());
    return header;
  }

  private RawRecord toRecord(Supplier<String> place, FieldNames header, List<String> cells) {
    int width = header.names().size();
    if (cells.size() > width && usedWidth(cells) > width) {
      return RawRecord.bad(
          place,
          "it has "
              + cells.size()
              + " cells and the header "
              + width
              + "; put quotes around a cell that holds the delimiter");
    }
    List<Value> values = new ArrayList<>(width);
    for (String cell : cells.subList(0, Math.min(width, cells.size()))) {
      values.add(Value.of(cell));
    }
    return new RawRecord(place, header, values, null);
  }

  private static int usedWidth(List<String> cells) {
    int width = cells.size();
    while (width > 0 && cells.get(width - 1).isEmpty()) {
      width--;
    }
    return width;
  }

  private static boolean isBlankRow(List<String> cells) {
    return usedWidth(cells) == 0 || (cells.size() == 1 && cells.get(0).isBlank());
  }
}
