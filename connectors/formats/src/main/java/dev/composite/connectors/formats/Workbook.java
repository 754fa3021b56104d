package dev.composite.connectors.formats;

import dev.composite.spi.ConnectorException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import javax.xml.stream.XMLStreamException;

/**
 * The parts of an xlsx file, and what its sheets share. Libraries that stream sheets fail on ISO
 * dates, Strict Open XML and some shared formulas, or hold far more in memory.
 */
final class Workbook {
  private static final long UNPACKED_BYTES = 2L << 30;

  /** All but a sheet's rows is held in memory, where texts take about twice their size. */
  static final long HELD_BYTES = Runtime.getRuntime().maxMemory() / 4;

  private static final String USUAL_PART = "xl/workbook.xml";

  record Sheet(String name, boolean hidden, String part) {}

  /** A cell's number format. One that is built in has no code. */
  record NumberStyle(int id, String code) {}

  private record Relationship(String id, String type, String part) {}

  private final ZipFile zip;
  private final InputFile file;
  private final Map<String, ZipEntry> parts = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final List<Sheet> sheets = new ArrayList<>();
  private final List<String> texts = new ArrayList<>();
  private final List<NumberStyle> formats = new ArrayList<>();
  private boolean from1904;
  private boolean asksForCalculation;

  Workbook(ZipFile zip, InputFile file) throws IOException, XMLStreamException {
    this.zip = zip;
    this.file = file;
    zip.stream().forEach(entry -> parts.put(entry.getName().replace('\\', '/'), entry));
    if (zip.stream().mapToDouble(ZipEntry::getSize).sum() > UNPACKED_BYTES) {
      throw file.refusal(
          "is past the limit of 2 GB for an unpacked workbook. Save its sheet as CSV.");
    }
    Map<String, String> byType = partsByContentType();
    readSheets(byType.getOrDefault("main+xml", USUAL_PART));
    String shared = byType.getOrDefault("sharedStrings+xml", "xl/sharedStrings.xml");
    if (parts.containsKey(shared)) {
      readTexts(shared);
    }
    String styles = byType.getOrDefault("styles+xml", "xl/styles.xml");
    if (parts.containsKey(styles)) {
      readFormats(styles);
    }
  }

  List<Sheet> sheets() {
    return sheets;
  }

  String sharedText(int index) {
    return texts.get(index);
  }

  NumberStyle format(int style) {
    return style < formats.size() ? formats.get(style) : new NumberStyle(0, "");
  }

  boolean countsFrom1904() {
    return from1904;
  }

  /**
   * Programs that write formulas without calculating them ask for that when the workbook is opened.
   */
  boolean asksForCalculation() {
    return asksForCalculation;
  }

  /** The sheet's tables that declare their last row as one of totals. */
  List<CellRange> tablesWithTotals(Sheet sheet) throws IOException, XMLStreamException {
    List<CellRange> tables = new ArrayList<>();
    for (Relationship related : relationshipsOf(sheet.part())) {
      if (related.type().endsWith("/table")) {
        try (XmlPart table = openHeld(related.part())) {
          if (table.next() && table.flag("totalsRowCount")) {
            CellRange.parse(table.attribute("ref")).ifPresent(tables::add);
          }
        }
      }
    }
    return tables;
  }

  XmlPart open(String part) throws IOException, XMLStreamException {
    ZipEntry entry = parts.get(part);
    if (entry == null) {
      throw new IOException("a part is missing");
    }
    return new XmlPart(zip.getInputStream(entry), entry.getSize(), file);
  }

  ConnectorException tooLargeToHold(String what) {
    String mend = "Save its sheet as CSV, or give Java more.";
    return file.refusal(
        "has more " + what + " than the limit of a quarter of Java's memory. " + mend);
  }

  private XmlPart openHeld(String part) throws IOException, XMLStreamException {
    ZipEntry entry = parts.get(part);
    if (entry != null && entry.getSize() > HELD_BYTES) {
      throw tooLargeToHold("text");
    }
    return open(part);
  }

  /** By what follows the last dot of their type, such as styles+xml. */
  private Map<String, String> partsByContentType() throws IOException, XMLStreamException {
    Map<String, String> byType = new HashMap<>();
    try (XmlPart types = openHeld("[Content_Types].xml")) {
      while (types.nextNamed("Override", "")) {
        String type = types.attribute("ContentType");
        String part = resolve("", types.attribute("PartName"));
        byType.putIfAbsent(type.substring(type.lastIndexOf('.') + 1), part);
      }
    }
    return byType;
  }

  private void readSheets(String part) throws IOException, XMLStreamException {
    Map<String, String> partsById = new HashMap<>();
    relationshipsOf(part).forEach(related -> partsById.put(related.id(), related.part()));
    try (XmlPart xml = openHeld(part)) {
      while (xml.next()) {
        if (xml.is("sheet")) {
          boolean hidden = Set.of("hidden", "veryHidden").contains(xml.attribute("state"));
          String sheetPart = partsById.getOrDefault(xml.attribute("id"), "");
          sheets.add(new Sheet(xml.attribute("name"), hidden, sheetPart));
        }
        from1904 |= xml.is("workbookPr") && xml.flag("date1904");
        asksForCalculation |= xml.is("calcPr") && xml.flag("fullCalcOnLoad");
      }
    }
  }

  private void readTexts(String part) throws IOException, XMLStreamException {
    try (XmlPart xml = openHeld(part)) {
      while (xml.nextNamed("si", "")) {
        texts.add(xml.richText());
      }
    }
  }

  private void readFormats(String part) throws IOException, XMLStreamException {
    Map<String, String> codes = new HashMap<>();
    try (XmlPart xml = openHeld(part)) {
      while (xml.next() && !xml.is("cellXfs")) {
        if (xml.is("numFmt")) {
          codes.put(xml.attribute("numFmtId"), xml.attribute("formatCode"));
        }
      }
      while (xml.nextNamed("xf", "cellXfs")) {
        String id = xml.attribute("numFmtId");
        formats.add(
            new NumberStyle(id.isEmpty() ? 0 : Integer.parseInt(id), codes.getOrDefault(id, "")));
      }
    }
  }

  private List<Relationship> relationshipsOf(String part) throws IOException, XMLStreamException {
    String folder = part.substring(0, part.lastIndexOf('/') + 1);
    String list = folder + "_rels/" + part.substring(folder.length()) + ".rels";
    List<Relationship> found = new ArrayList<>();
    if (parts.containsKey(list)) {
      try (XmlPart xml = openHeld(list)) {
        while (xml.next()) {
          String target = resolve(folder, xml.attribute("Target"));
          found.add(new Relationship(xml.attribute("Id"), xml.attribute("Type"), target));
        }
      }
    }
    return found;
  }

  private static String resolve(String folder, String target) {
    return target.startsWith("/")
        ? target.substring(1)
        : (folder + target).replaceAll("[^/]+/\\.\\./", "");
  }
}
