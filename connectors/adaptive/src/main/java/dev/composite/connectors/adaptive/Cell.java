package dev.composite.connectors.adaptive;

import java.util.List;
import java.util.regex.Pattern;

/**
 * Where a value goes. It has its own names, so that it can be cleared after the columns have
 * changed.
 *
 * @param names of its coordinates, of which the account and the level come first
 */
record Cell(List<String> names, List<String> coordinates, String period) {
  static Cell of(String place) {
    int end = place.indexOf('\n');
    List<String> header = split(place.substring(0, end));
    int last = header.size() - 1;
    return new Cell(header.subList(0, last), split(place.substring(end + 1)), header.get(last));
  }

  /** As it is remembered. */
  String place() {
    return header() + '\n' + String.join(ImportRows.BAR, coordinates);
  }

  /** That of an import of its period. */
  String header() {
    return String.join(ImportRows.BAR, names) + ImportRows.BAR + period;
  }

  /** Its row in that import. */
  String row(String value) {
    return String.join(ImportRows.BAR, coordinates) + ImportRows.BAR + value;
  }

  private static List<String> split(String joined) {
    return List.of(joined.split(Pattern.quote(ImportRows.BAR), -1));
  }
}
