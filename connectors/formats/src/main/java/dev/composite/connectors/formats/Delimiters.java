package dev.composite.connectors.formats;

import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Tells which character separates the cells of a text, by trying each on its start. */
final class Delimiters {
  static final Pattern SEP_LINE =
      Pattern.compile("(?i)\"?sep=([^\"\\r\\n])\"?[,;\\t|]*(?=[\\r\\n])");

  /** The comma is last, since cells hold it more often than the others. */
  private static final List<Character> CANDIDATES = List.of('\t', ';', '|', ',');

  /** The greatest is the best. A delimiter that splits nothing has no share. */
  private record DelimiterFit(char delimiter, long expectedFields, double shareAsWide, int width) {
    static final Comparator<DelimiterFit> ORDER =
        Comparator.comparingLong(DelimiterFit::expectedFields)
            .thenComparingDouble(DelimiterFit::shareAsWide)
            .thenComparingInt(DelimiterFit::width);
  }

  private Delimiters() {}

  static char guess(String start, InputFile file, char usual) {
    DelimiterFit best = trial(start, file, usual);
    for (char candidate : CANDIDATES) {
      if (candidate != usual && start.indexOf(candidate) >= 0) {
        DelimiterFit trial = trial(start, file, candidate);
        int order = DelimiterFit.ORDER.compare(trial, best);
        best =
            trial.width() > 1 && (order > 0 || (order == 0 && best.delimiter() == ','))
                ? trial
                : best;
      }
    }
    return best.delimiter();
  }

  static String name(char delimiter) {
    return switch (delimiter) {
      case ',' -> "commas";
      case ';' -> "semicolons";
      case '\t' -> "tabs";
      case '|' -> "bars";
      default -> "`" + delimiter + "` between cells";
    };
  }

  private static DelimiterFit trial(String start, InputFile file, char delimiter) {
    List<Line> lines = CsvDialect.of(start, file, delimiter).firstLines(start, file);
    if (lines.isEmpty()) {
      return new DelimiterFit(delimiter, 0, 0, 0);
    }
    if (!file.options().header().isEmpty()) {
      return measure(delimiter, 0, lines, 0, file.options().header().size());
    }
    HeaderSearch search = new HeaderSearch(lines, file);
    int header = search.find();
    Line names = search.names(header);
    int width = names.problem() == null ? names.cells().size() : 0;
    return measure(delimiter, search.expectedIn(header), lines, header, width);
  }

  private static DelimiterFit measure(
      char delimiter, long expectedFields, List<Line> lines, int header, int width) {
    Predicate<Line> fits =
        line -> line.problem() == null && line.cells().size() > 1 && line.width() <= width;
    long asWide = width > 1 ? lines.stream().skip(header).filter(fits).count() : 0;
    return new DelimiterFit(delimiter, expectedFields, (double) asWide / lines.size(), width);
  }
}
