package dev.composite.connectors.formats;

import dev.composite.config.value.Value;
import dev.composite.spi.ConnectorException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * How delimited text writes its cells.
 *
 * @param padded whether spaces around a cell are no part of it
 * @param opensFormulas whether {@code ="0042"} stands for its text
 */
record CsvDialect(char delimiter, char quote, boolean padded, boolean opensFormulas) {
  /** The parser needs a quote, and no text holds this noncharacter. */
  private static final char NO_QUOTE = '\uFDD0';

  /** Fewer cells than this may all start with a space by chance. */
  private static final int TELLING_CELLS = 4;

  /** Tells the padding from the start of a text. */
  static CsvDialect of(String start, InputFile file, char delimiter) {
    char quote = file.takesAsWritten(AsWritten.QUOTES) ? NO_QUOTE : '"';
    boolean opensFormulas = !file.takesAsWritten(AsWritten.FORMULAS);
    CsvDialect plain = new CsvDialect(delimiter, quote, false, opensFormulas);
    if (delimiter == ' '
        || file.takesAsWritten(AsWritten.SPACES)
        || !start.contains(delimiter + " ")) {
      return plain;
    }
    CsvDialect padded = new CsvDialect(delimiter, quote, true, opensFormulas);
    List<Line> lines = plain.firstLines(start, file);
    boolean spaceBeforeQuote =
        afterDelimiters(lines)
            .anyMatch(cell -> cell.startsWith(" ") && cell.strip().indexOf(quote) == 0);
    return isSpaced(lines)
            || (spaceBeforeQuote && sound(padded.firstLines(start, file)) >= sound(lines))
        ? padded
        : plain;
  }

  /** Enough lines to tell the table's shape, or those that come before a fault. */
  List<Line> firstLines(String start, InputFile file) {
    List<Line> lines = new ArrayList<>();
    try {
      TableLines.takeFirst(new DelimitedLines("", new StringReader(start), this), file, lines);
    } catch (ConnectorException cutOrWronglySplit) {
      // The lines up to there tell enough.
    }
    return lines;
  }

  /** Below a first line that is spaced too, most cells will do. Otherwise it takes all of them. */
  private static boolean isSpaced(List<Line> lines) {
    List<Line> split = lines.stream().filter(line -> line.width() > 1).toList();
    if (split.isEmpty()) {
      return false;
    }
    List<String> cells = afterDelimiters(split.subList(1, split.size())).toList();
    long spaced = cells.stream().filter(cell -> cell.startsWith(" ")).count();
    return afterDelimiters(split.subList(0, 1)).allMatch(cell -> cell.startsWith(" "))
        ? 2 * spaced > cells.size()
        : spaced == cells.size() && spaced >= TELLING_CELLS;
  }

  private static Stream<String> afterDelimiters(List<Line> lines) {
    return lines.stream()
        .flatMap(line -> line.cells().stream().skip(1))
        .map(Value::text)
        .filter(cell -> !cell.isEmpty());
  }

  private static long sound(List<Line> lines) {
    return lines.stream().filter(line -> line.problem() == null).count();
  }
}
