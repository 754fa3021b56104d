package dev.composite.connectors.sheets;

import dev.composite.spi.ConnectorException;
import java.util.Locale;

/** The size of a tab. The cells of all a spreadsheet's count towards one cap, also empty ones. */
record GridSize(long rows, long columns) {
  static final long MOST_CELLS = 10_000_000;
  private static final int MOST_COLUMNS = 18_278;

  long cells() {
    return rows * columns;
  }

  /**
   * This grid, with room for some content. Its spare rows and columns stay if the cap allows.
   * Throws if the content does not fit.
   *
   * @param taken the cells of the other tabs
   * @param isStaged whether the content must also fit a tab beside it
   */
  GridSize fitting(GridSize content, long taken, boolean isStaged, String target) {
    long room = MOST_CELLS - taken;
    long staged = isStaged ? content.cells() : 0;
    if (content.columns() > MOST_COLUMNS) {
      throw ConnectorException.misconfigured(
          "The table is too wide for "
              + target
              + ": a tab has at most 18,278 columns. `map` fewer.");
    }
    if (content.cells() + staged > room) {
      throw ConnectorException.misconfigured(
          String.format(
              Locale.ROOT,
              "The table is too large for %s. It needs %,d cells%s, and of a spreadsheet's 10"
                  + " million the other tabs leave %,d. Delete their empty rows and columns, roll"
                  + " the table up, or `map` fewer columns.",
              target,
              content.cells() + staged,
              isStaged ? ", half of them while it is written" : "",
              Math.max(0, room)));
    }
    GridSize grown = new GridSize(Math.max(rows, content.rows), Math.max(columns, content.columns));
    return grown.cells() + staged <= room ? grown : content;
  }
}
