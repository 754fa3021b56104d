package dev.composite.connectors.sheets;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;

/**
 * One tab of a spreadsheet, with the size of its grid.
 *
 * @param merges as in A1:A3
 */
record Tab(long id, String title, boolean hidden, GridSize grid, List<String> merges) {
  private static final int LETTERS = 26;

  /** Google leaves out what is zero or false. */
  static Tab of(JsonNode sheet) {
    JsonNode properties = sheet.path("properties");
    JsonNode grid = properties.path("gridProperties");
    List<String> merges = new ArrayList<>();
    for (JsonNode area : sheet.path("merges")) {
      merges.add(
          cell(area.path("startRowIndex").asLong(), area.path("startColumnIndex").asInt())
              + ":"
              + cell(
                  area.path("endRowIndex").asLong() - 1, area.path("endColumnIndex").asInt() - 1));
    }
    return new Tab(
        properties.path("sheetId").asLong(),
        properties.path("title").asText(),
        properties.path("hidden").asBoolean(),
        new GridSize(grid.path("rowCount").asLong(), grid.path("columnCount").asLong()),
        merges);
  }

  /** The row and the column count from 0. */
  static String cell(long row, int column) {
    StringBuilder letters = new StringBuilder();
    for (int rest = column; rest >= 0; rest = rest / LETTERS - 1) {
      letters.append((char) ('A' + rest % LETTERS));
    }
    return letters.reverse().toString() + (row + 1);
  }

  /** All of it, in A1 notation. */
  String range() {
    return "'" + title.replace("'", "''") + "'";
  }
}
