package dev.composite.connectors.adaptive;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.composite.spi.ConnectorException;
import dev.composite.spi.ScratchFile;
import java.io.IOException;
import java.io.Writer;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiFunction;

/** The CSV of an export that has come whole, on disk. */
final class Export implements AutoCloseable {
  private final ScratchFile csv = new ScratchFile();
  private final String location;

  /** The location is its name in messages. */
  Export(String location) throws IOException {
    this.location = location;
  }

  Reply fetch(Adaptive adaptive, Xml method, List<Xml> elements) throws IOException {
    Writer text = csv.writer();
    Reply reply =
        adaptive.export(
            method,
            elements,
            text,
            "Mend the properties of " + location + ", or the user's rights.");
    text.flush();
    return reply;
  }

  void fetchSheet(Adaptive adaptive, String version, String sheet) throws IOException {
    Xml modeled =
        Xml.element("modeled-sheet")
            .with("name", sheet)
            .with("isGlobal", adaptive.isUserAssigned(sheet))
            .with("includeAllColumns", true)
            .with("isGetAllRows", true)
            .with("useNumericIDs", false)
            .with("includeCodes", false)
            .with("includeNames", false)
            .with("useAccountPrecision", false)
            .with("useActualValue", false);
    fetch(
        adaptive,
        Adaptive.method("exportConfigurableModelData"),
        List.of(Xml.element("version").with("name", version), modeled));
  }

  /** The reader gets the header and the rows. */
  <T> T read(BiFunction<List<String>, Iterator<List<String>>, T> reader) throws IOException {
    try (CsvReader<CsvRecord> lines =
        CsvReader.builder()
            .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
            .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
            .ofCsvRecord(csv.reader())) {
      Iterator<List<String>> rows =
          lines.stream()
              .map(CsvRecord::getFields)
              .filter(cells -> cells.size() > 1 || !cells.get(0).isBlank())
              .iterator();
      if (!rows.hasNext()) {
        throw unreadable("it has no header");
      }
      return reader.apply(rows.next().stream().map(String::strip).toList(), rows);
    } catch (CsvParseException broken) {
      throw unreadable("it is not CSV");
    }
  }

  long countRows() throws IOException {
    return read(
        (header, rows) -> {
          long count = 0;
          for (; rows.hasNext(); count++) {
            if (rows.next().size() != header.size()) {
              throw unreadable("its row " + (count + 1) + " is not as long as its header");
            }
          }
          return count;
        });
  }

  ConnectorException unreadable(String cause) {
    return ConnectorException.unavailable(
        "The export of "
            + location
            + " cannot be used, since "
            + cause
            + ". It is asked for again.");
  }

  @Override
  public void close() {
    csv.close();
  }
}
