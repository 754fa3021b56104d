package dev.composite.connectors.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.composite.config.value.FieldNames;
import dev.composite.config.value.FieldType;
import dev.composite.config.workspace.Workspace;
import dev.composite.spi.Connectors;
import dev.composite.spi.FileSource;
import dev.composite.spi.RawRecord;
import dev.composite.spi.RecordSink;
import dev.composite.spi.SourceFile;
import dev.composite.spi.files.FileRecords;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Reads files that are in memory, and makes small workbooks. */
final class TestFiles implements RecordSink {
  private static final String NAMESPACE = "http://schemas.openxmlformats.org/";

  final List<String> assumptions = new ArrayList<>();

  /** The header, and then each record's values or its problem. */
  final List<List<String>> lines = new ArrayList<>();

  static FileSource origin(Path folder, String definition) throws IOException {
    Files.writeString(folder.resolve("t.yaml"), "id: t\n" + definition);
    return (FileSource)
        Workspace.load(folder, Connectors.installed())
            .selected()
            .get(0)
            .plan()
            .sources()
            .get(0)
            .origin();
  }

  /** The lines as in {@code id,name~1,Ann}. */
  String table() {
    return lines.stream().map(line -> String.join(",", line)).collect(joining("~"));
  }

  static TestFiles read(String name, byte[] content, FileSource origin) {
    TestFiles read = new TestFiles();
    FileRecords.read(
        new SourceFile(name, Instant.EPOCH, "", () -> new ByteArrayInputStream(content)),
        origin.reading(),
        read);
    return read;
  }

  /**
   * Its second sheet, Data, has the rows. Style 1 is a date, 2 a timestamp, 3 a time, and 4 a
   * number with letters in its format.
   */
  static Map<String, String> workbook(boolean from1904, String rows) {
    Map<String, String> parts = new LinkedHashMap<>();
    parts.put(
        "[Content_Types].xml",
        "<Types>"
            + override("workbook", "sheet.main")
            + override("sharedStrings", "sharedStrings")
            + override("styles", "styles")
            + "</Types>");
    parts.put(
        "xl/workbook.xml",
        "<workbook xmlns:r='"
            + NAMESPACE
            + "officeDocument/2006/relationships'><workbookPr date1904='"
            + from1904
            + "'/><sheets><sheet name='Old' state='hidden' sheetId='1' r:id='a'/><sheet name='Data'"
            + " sheetId='2' r:id='b'/></sheets></workbook>");
    parts.put(
        "xl/_rels/workbook.xml.rels",
        "<Relationships><Relationship Id='a' Target='worksheets/a.xml'/><Relationship Id='b'"
            + " Target='worksheets/b.xml'/></Relationships>");
    parts.put(
        "xl/sharedStrings.xml",
        "<sst><si><r><t>rich"
            + " </t></r><r><rPr><b/></rPr><t>text</t></r></si><si><t>one_x000D_two</t></si></sst>");
    parts.put(
        "xl/styles.xml",
        "<styleSheet><numFmts><numFmt numFmtId='164' formatCode='yyyy\\-mm\\-dd hh:mm'/><numFmt"
            + " numFmtId='165' formatCode='[Red]0.0 \"days\"'/></numFmts><cellXfs><xf"
            + " numFmtId='0'/><xf numFmtId='14'/><xf numFmtId='164'/><xf numFmtId='20'/><xf"
            + " numFmtId='165'/></cellXfs></styleSheet>");
    parts.put("xl/worksheets/a.xml", "<worksheet><sheetData/></worksheet>");
    parts.put("xl/worksheets/b.xml", "<worksheet><sheetData>" + rows + "</sheetData></worksheet>");
    return parts;
  }

  static String text(String cell, String text) {
    return "<c r='" + cell + "' t='inlineStr'><is><t>" + text + "</t></is></c>";
  }

  static byte[] zip(Map<String, String> parts) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      for (Map.Entry<String, String> part : parts.entrySet()) {
        zip.putNextEntry(new ZipEntry(part.getKey()));
        zip.write(part.getValue().getBytes(UTF_8));
      }
    }
    return bytes.toByteArray();
  }

  static byte[] gzip(byte[] content) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (GZIPOutputStream gzip = new GZIPOutputStream(bytes)) {
      gzip.write(content);
    }
    return bytes.toByteArray();
  }

  @Override
  public void header(String source, FieldNames fields, Map<String, FieldType> types) {
    lines.add(fields.names());
  }

  @Override
  public void assume(String assumption) {
    assumptions.add(assumption);
  }

  @Override
  public boolean record(RawRecord record) {
    return lines.add(
        record.problem() != null
            ? List.of(record.place().get(), record.problem())
            : IntStream.range(0, record.fields().names().size())
                .mapToObj(
                    column ->
                        column < record.values().size() ? record.values().get(column).text() : "")
                .toList());
  }

  private static String override(String part, String type) {
    return "<Override PartName='/xl/"
        + part
        + ".xml' ContentType='application/vnd.openxmlformats-officedocument.spreadsheetml."
        + type
        + "+xml'/>";
  }
}
