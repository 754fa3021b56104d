package dev.composite.connectors.sheets;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.composite.spi.ScratchFile;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Replaces a tab's cells in one step. Rows that are too many for one request are gathered in a
 * hidden tab, and pasted from there.
 */
record TabUpload(Spreadsheet spreadsheet, Tab tab, GridSize size, String target) {
  /** The most that Google advises, less the JSON around the rows. */
  private static final int REQUEST_BYTES = 2_000_000;

  /** Returns the number of rows written. The file is what {@link TabValues} has made. */
  long send(ScratchFile rows) throws IOException {
    boolean isStaged = rows.size() > REQUEST_BYTES;
    makeRoom(isStaged);
    BufferedReader lines = rows.reader();
    if (!isStaged) {
      return write(lines, tab);
    }
    Tab staging = spreadsheet.addTab(stagingTitle(), size, true);
    if (write(lines, staging) < size.rows()) {
      spreadsheet.delete(staging);
      return 0;
    }
    spreadsheet.moveValues(staging, tab, size);
    return size.rows();
  }

  private void makeRoom(boolean isStaged) {
    long taken = 0;
    for (Tab other : spreadsheet.tabs()) {
      if (other.title().equals(stagingTitle())) {
        spreadsheet.delete(other);
      } else if (other.id() != tab.id()) {
        taken += other.grid().cells();
      }
    }
    GridSize grid = tab.grid().fitting(size, taken, isStaged, target);
    if (!grid.equals(tab.grid())) {
      spreadsheet.resize(tab, grid);
    }
  }

  private long write(BufferedReader lines, Tab into) throws IOException {
    List<String> part = new ArrayList<>();
    long bytes = 0;
    long top = 0;
    long written = 0;
    for (String row = lines.readLine(); row != null; row = lines.readLine()) {
      int length = row.getBytes(UTF_8).length;
      if (!part.isEmpty() && bytes + length > REQUEST_BYTES) {
        written += spreadsheet.write(into, top, part);
        top += part.size();
        part.clear();
        bytes = 0;
      }
      part.add(row);
      bytes += length + 1;
    }
    return written + spreadsheet.write(into, top, part);
  }

  private String stagingTitle() {
    return "Composite Tables is writing tab " + tab.id();
  }
}
