package dev.composite.connectors.sheets;

import dev.composite.spi.ConnectorException;
import java.util.List;
import java.util.Locale;

/** The grids of a spreadsheet's tabs. Their cells count towards one cap, also the empty ones. */
record Grids(List<Tab> tabs) {
  static final long MOST_CELLS = 10_000_000;

  private static final int MOST_COLUMNS = 18_278;

  record Size(long rows, long columns) {
    static Size of(Tab tab) {
      return new Size(tab.rows(), tab.columns());
    }

    long cells() {
      return rows * columns;
    }
  }

  /**
   * The grid that a tab needs for some content. Its spare rows and columns stay if there is room.
   * Throws if the content does not fit.
   *
   * @param isStaged whether the content must also fit a tab beside it
   */
  Size fit(Tab tab, Size content, boolean isStaged, String target) {
    long room =
        MOST_CELLS
            - tabs.stream()
                .filter(other -> other.id() != tab.id())
                .mapToLong(other -> Size.of(other).cells())
                .sum();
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
    Size grown =
        new Size(Math.max(tab.rows(), content.rows()), Math.max(tab.columns(), content.columns()));
    return grown.cells() + staged <= room ? grown : content;
  }
}
