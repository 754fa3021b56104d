package dev.composite.connectors.adaptive;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.composite.config.value.Times;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueException;
import dev.composite.spi.ConnectorException;
import dev.composite.spi.ScratchFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.io.Writer;
import java.time.format.DateTimeFormatter;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.io.entity.InputStreamEntity;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one import, as XML on disk. Their cells are parted by a bar, for which there is no
 * escape.
 */
final class ImportRows implements AutoCloseable {
  static final String BAR = "|";

  private static final Pattern UNSENDABLE =
      Pattern.compile("[|\\x00-\\x08\\x0A-\\x1F\\x{FFFE}\\x{FFFF}]");
  private static final DateTimeFormatter MONTH_FIRST = Times.formatter("MM/dd/yyyy");

  private final String header;
  private final ScratchFile file = new ScratchFile();
  private final Writer xml = file.writer();
  private long count;

  /** The header's names are joined by bars. */
  ImportRows(String header) throws IOException {
    this.header = header;
  }

  /** The elements that say where an import goes. */
  static List<Xml> destination(
      Adaptive adaptive, String version, @Nullable String sheet, @Nullable String replaceExisting)
      throws IOException {
    boolean isActuals = adaptive.version(version).attribute("type").equals("ACTUALS");
    Xml options =
        Xml.element("importDataOptions")
            .with("planOrActuals", isActuals ? "Actuals" : "Plan")
            .with("allowParallel", false)
            .with("moveBPtr", false)
            .with("useMappings", false)
            .with("replaceExisting", replaceExisting);
    Xml into = Xml.element("version").with("name", version).with("isDefault", false);
    return sheet == null
        ? List.of(options, into)
        : List.of(
            options,
            into,
            Xml.element("sheet")
                .with("name", sheet)
                .with("isUserAssigned", adaptive.isUserAssigned(sheet)));
  }

  /** Throws a {@link ConnectorException} if a name cannot be sent. */
  static void checkNames(List<String> names) {
    for (String name : names) {
      if (UNSENDABLE.matcher(name).find()) {
        throw ConnectorException.misconfigured(
            "The column `"
                + name
                + "` has a | or a line break in its name. Give it another with `map`.");
      }
    }
  }

  /**
   * Throws a {@link ValueException} for a value that would shift the others into the wrong columns.
   */
  static String textOf(String column, Value cell) {
    checkCell(column, cell);
    return cell instanceof Value.Date day ? MONTH_FIRST.format(day.date()) : cell.text();
  }

  static void checkCell(String column, Value cell) {
    if (cell instanceof Value.Failure failure) {
      throw new ValueException(failure.cause());
    }
    if (UNSENDABLE.matcher(cell.text()).find()) {
      throw new ValueException(
          "its `"
              + column
              + "` holds a |, a line break or a control character, which Adaptive cannot import");
    }
  }

  /** The cells are joined by bars. */
  void add(String row) throws IOException {
    xml.write("<row>" + Xml.escape(row) + "</row>");
    count++;
  }

  long count() {
    return count;
  }

  /** A request's body, with the rows in their element between two texts. */
  HttpEntity between(String before, String after) throws IOException {
    xml.flush();
    byte[] start =
        (before + "<rowData>" + Xml.element("header").saying(header) + "<rows>").getBytes(UTF_8);
    byte[] end = ("</rows></rowData>" + after).getBytes(UTF_8);
    List<InputStream> parts =
        List.of(new ByteArrayInputStream(start), file.input(), new ByteArrayInputStream(end));
    return new InputStreamEntity(
        new SequenceInputStream(Collections.enumeration(parts)),
        start.length + file.size() + end.length,
        ContentType.APPLICATION_XML);
  }

  @Override
  public void close() {
    file.close();
  }
}
