package dev.composite.connectors.sheets;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.composite.config.value.Value;
import java.io.BufferedOutputStream;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/**
 * Streams the least xlsx that holds one sheet. It is written by hand since the same cells must give
 * the same bytes, which are their fingerprint.
 */
final class WorkbookWriter {
  /** What XML cannot hold or would change, and text that looks like the escape for that. */
  private static final Pattern UNSAFE = Pattern.compile("[\\x00-\\x08\\x0B-\\x1F&<>\"]|_(?=x00)");

  private final ZipOutputStream zip;
  private final Writer xml;

  /** The output is left open. */
  WorkbookWriter(OutputStream output, String sheet) throws IOException {
    zip = new ZipOutputStream(new BufferedOutputStream(output));
    zip.setLevel(Deflater.BEST_SPEED);
    xml = new BufferedWriter(new OutputStreamWriter(zip, UTF_8));
    startPart("[Content_Types].xml", "<Types/>");
    startPart(
        "xl/_rels/workbook.xml.rels",
        "<Relationships><Relationship Id=\"1\" Target=\"sheet.xml\"/></Relationships>");
    String name = sheet.replace("&", "&amp;").replace("<", "&lt;").replace("\"", "&quot;");
    startPart(
        "xl/workbook.xml",
        "<workbook><sheets><sheet id=\"1\" name=\"" + name + "\"/></sheets></workbook>");
    startPart("xl/sheet.xml", "<worksheet><sheetData>");
  }

  void startRow() throws IOException {
    xml.write("<row>");
  }

  void cell(Value value) throws IOException {
    if (value.isEmpty()) {
      xml.write("<c/>");
    } else if (value instanceof Value.Text) {
      write("str", UNSAFE.matcher(value.text()).replaceAll(WorkbookWriter::escape));
    } else {
      write(value instanceof Value.Bool ? "b" : "n", value.text());
    }
  }

  /** A date, a time of day or both, in ISO form. */
  void time(String iso) throws IOException {
    write("d", iso);
  }

  void endRow() throws IOException {
    xml.write("</row>");
  }

  void finish(List<String> merges) throws IOException {
    xml.write("</sheetData><mergeCells>");
    for (String area : merges) {
      xml.write("<mergeCell ref=\"" + area + "\"/>");
    }
    xml.write("</mergeCells></worksheet>");
    xml.flush();
    zip.finish();
    zip.flush();
  }

  private void write(String type, String text) throws IOException {
    xml.write("<c t=\"" + type + "\"><v>" + text + "</v></c>");
  }

  private static String escape(MatchResult character) {
    return String.format(Locale.ROOT, "_x%04X_", (int) character.group().charAt(0));
  }

  private void startPart(String name, String start) throws IOException {
    xml.flush();
    ZipEntry entry = new ZipEntry(name);
    entry.setTimeLocal(LocalDateTime.of(2000, 1, 1, 0, 0));
    zip.putNextEntry(entry);
    xml.write(start);
  }
}
