package dev.composite.connectors.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.composite.config.value.Limits;
import dev.composite.connectors.record.UnreadableSourceException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Refuses a workbook that is past a limit, before its reader takes any of it into memory. */
final class WorkbookGuard {
  private static final long UNPACKED_BYTES = 2L << 30;

  /**
   * All but the sheets is held in memory, and the shared texts take about twice their size there.
   */
  private static final long HELD_BYTES = Runtime.getRuntime().maxMemory() / 4;

  private static final Pattern AWAITS_CALCULATION = Pattern.compile("fullCalcOnLoad=.(1|true)");

  private static final Pattern STYLES = Pattern.compile("styles\\+xml");

  private WorkbookGuard() {}

  static void check(Path workbook, String name) throws IOException {
    try (ZipFile zip = new ZipFile(workbook.toFile())) {
      List<? extends ZipEntry> entries = zip.stream().toList();
      if (entries.stream().mapToDouble(ZipEntry::getSize).sum() > UNPACKED_BYTES) {
        throw new UnreadableSourceException(
            name + " is past the limit of 2 GB for an unpacked workbook. Save its sheet as CSV.");
      }
      List<? extends ZipEntry> parts =
          entries.stream().filter(entry -> entry.getName().matches("(?i).*\\.(xml|rels)")).toList();
      if (parts.stream()
          .anyMatch(
              part ->
                  part.getName().matches("(?i).*(sharedStrings|styles|workbook|Content_Types)[^/]*")
                      && part.getSize() > HELD_BYTES)) {
        throw new UnreadableSourceException(
            name
                + " has more text than the limit of a quarter of Java's memory. Save its sheet as"
                + " CSV, or give Java more.");
      }
      long sharedBytes =
          parts.stream()
              .filter(part -> part.getName().matches("(?i).*sharedStrings[^/]*"))
              .mapToLong(ZipEntry::getSize)
              .sum();
      for (ZipEntry part : parts) {
        try (InputStream content = zip.getInputStream(part)) {
          checkPart(content, part.getSize(), name);
        }
        try (InputStream content = zip.getInputStream(part)) {
          CellReferences.check(content, sharedBytes);
        }
      }
    }
  }

  /**
   * Programs that write formulas without calculating them ask for that to be done when the workbook
   * is opened.
   */
  static boolean awaitsCalculation(Path workbook) throws IOException {
    return mentions(workbook, "xl/workbook.xml", AWAITS_CALCULATION);
  }

  /** The library fails if it is asked for the formats of a workbook without any. */
  static boolean hasStyles(Path workbook) throws IOException {
    return mentions(workbook, "[Content_Types].xml", STYLES);
  }

  private static boolean mentions(Path workbook, String partName, Pattern pattern)
      throws IOException {
    try (ZipFile zip = new ZipFile(workbook.toFile())) {
      ZipEntry part = zip.getEntry(partName);
      return part != null
          && pattern.matcher(new String(zip.getInputStream(part).readAllBytes(), UTF_8)).find();
    }
  }

  /** A part may lie about its size. */
  private static void checkPart(InputStream content, long declared, String name)
      throws IOException {
    byte[] chunk = new byte[1 << 16];
    long size = 0;
    long lastTag = 0;
    for (int count = content.read(chunk); count >= 0; count = content.read(chunk)) {

      int tag = count - 1;
      while (tag >= 0 && chunk[tag] != '<') {
        tag--;
      }
      lastTag = tag < 0 ? lastTag : size + tag;
      size += count;
      if (size > declared) {
        throw new IOException("a part is larger than it says");
      }
      if (size - lastTag > Limits.RECORD_CHARACTERS) {
        throw new UnreadableSourceException(
            name + " has a cell past the limit of 16 MB. Shorten it.");
      }
    }
  }
}
