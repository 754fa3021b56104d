package dev.composite.connectors.formats;

import dev.composite.config.value.Value;
import dev.composite.config.value.WrittenDate;
import dev.composite.config.value.WrittenNumber;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds the header among a table's first lines. It is the first, unless what comes before a later
 * one is plainly a title or notes.
 */
final class HeaderSearch {
  private static final int LATEST_HEADER = 20;
  private static final int WIDE_TITLES = 3;

  private static final Pattern PAGE = Pattern.compile("(?i)(page|seite) \\d+( ?(of|von|/) ?\\d+)?");
  private static final Pattern OF_A_TITLE =
      Pattern.compile(
          "(?i)\\b(report|export(ed)?|statement|generated|printed|confidential|(19|20)\\d\\d)\\b|:"
              + " ");
  private static final Pattern NO_NAME =
      Pattern.compile(
          "(?i)\\P{L}*|n[./]?a\\.?|nan|null|nil|none|tb[acd]|unknown|missing|pending|#.+");

  private final List<Line> written;

  /** The second line of a header that has two is filled in from the first. */
  private final List<Line> lines;

  private final InputFile file;

  /** The lines are not blank, and there is at least one. */
  HeaderSearch(List<Line> written, InputFile file) {
    this.written = written;
    this.file = file;
    lines = new ArrayList<>(written);
    for (int index = 1; index < Math.min(LATEST_HEADER, lines.size()); index++) {
      if (continuesHeader(index)) {
        lines.set(index, written.get(index).filledFrom(written.get(index - 1)));
      }
    }
  }

  /** The names that a header at this position gives. */
  Line names(int index) {
    return lines.get(index);
  }

  /**
   * The header's position among the lines. The fields that the definition reads tell best; without
   * them, the table's shape does.
   */
  int find() {
    if (file.options().headerRow() != null || file.range().firstRow() > 1) {
      return 0;
    }
    int best = 0;
    for (int index = 1; index < Math.min(LATEST_HEADER, lines.size()); index++) {
      long gain = expectedIn(index) - expectedIn(best);
      boolean isFuller = lines.get(index).filled() > lines.get(best).filled() && isAllWords(index);
      if (expectedIn(index) > 0
          && (gain > 0 || (gain == 0 && isFuller))
          && (followsBlank(index)
              || isFullest(index)
              || expectedIn(index) > 1
              || (isAllWords(index) && headsFigures(index)))) {
        best = index;
      }
    }
    if (expectedIn(best) > 0) {
      return best;
    }
    List<Integer> shaped =
        IntStream.range(0, Math.min(LATEST_HEADER, lines.size()))
            .filter(this::isShapedAsHeader)
            .boxed()
            .toList();
    Stream<Integer> wide =
        shaped.stream().filter(index -> lines.get(index).filled() >= usualWidth());
    int first = Stream.concat(wide, shaped.stream()).findFirst().orElse(0);
    return IntStream.range(first + 1, Math.min(first + WIDE_TITLES + 1, lines.size()))
        .filter(index -> isBelowWideTitles(first, index))
        .findFirst()
        .orElse(first);
  }

  long expectedIn(int index) {
    return file.expectedAmong(lines.get(index).cells().stream().map(Value::text));
  }

  /**
   * A heading that spans columns leaves gaps in the first line, one that spans lines in the second.
   */
  private boolean continuesHeader(int index) {
    Line upper = written.get(index - 1);
    Line lower = written.get(index);
    return upper.filled() > 1
        && upper.fillsGapIn(lower)
        && lower.fillsGapIn(upper)
        && !followsBlank(index)
        && isAllWords(index)
        && headsFigures(index);
  }

  /**
   * Titles as wide as the table look just like a header, and the header like a first row that has
   * words for its figures. So it takes two signs.
   */
  private boolean isBelowWideTitles(int first, int index) {
    Line line = lines.get(index);
    List<String> names = line.texts();
    if (line.problem() != null
        || line.width() < Math.max(2, usualWidth())
        || !isAllWords(index)
        || names.stream().distinct().count() < line.width()
        || names.stream().anyMatch(NO_NAME.asMatchPredicate())) {
      return false;
    }
    List<Line> titles = lines.subList(first, index);
    if (IntStream.range(first + 1, index).anyMatch(title -> hasNumber(lines.get(title)))) {
      return false;
    }
    List<String> cells = titles.stream().flatMap(title -> title.texts().stream()).toList();
    boolean readsAsTitle = cells.stream().anyMatch(OF_A_TITLE.asPredicate().or(names::contains));
    boolean numbersPage = lines.get(index - 1).texts().stream().anyMatch(PAGE.asMatchPredicate());
    return numbersPage || columnsOfFigures(index) + (readsAsTitle ? 1 : 0) > 1;
  }

  private boolean isShapedAsHeader(int index) {
    Line line = lines.get(index);
    if (line.problem() != null
        || !isAllWords(index)
        || line.filled() < 2
        || line.width() < usualWidth()) {
      return false;
    }
    if (index == 0) {
      return lines.size() < 2 || !(followsBlank(1) && isAllWords(1) && headsFigures(1));
    }
    // Or a few stray delimiters in a single column would pass for a table below many titles.
    long wideBelow =
        lines.stream().skip(index + 1L).filter(below -> below.cells().size() > 1).count();
    if (2 * wideBelow < lines.size() - index || (wideBelow < index && !headsFigures(index))) {
      return false;
    }
    boolean afterTitles =
        lines.subList(0, index).stream()
            .allMatch(title -> title.filled() <= 1 && title.width() < line.width());
    return afterTitles
        || (isFullest(index) && (followsBlank(index) || headsFigures(index)))
        || (followsBlank(index) && headsFigures(index));
  }

  private int usualWidth() {
    return lines.stream()
        .collect(Collectors.groupingBy(Line::width, Collectors.counting()))
        .entrySet()
        .stream()
        .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
        .orElseThrow()
        .getKey();
  }

  private boolean followsBlank(int index) {
    Line previous = lines.get(index - 1);
    long linesOfPrevious =
        1
            + previous.cells().stream()
                .mapToLong(cell -> Math.max(0, cell.text().lines().count() - 1))
                .sum();
    return lines.get(index).number() > previous.number() + linesOfPrevious;
  }

  private boolean isFullest(int index) {
    return lines.subList(0, index).stream()
        .allMatch(earlier -> earlier.filled() < lines.get(index).filled());
  }

  private boolean isAllWords(int index) {
    return lines.get(index).cells().stream().noneMatch(HeaderSearch::isFigure);
  }

  /** Whether some word of the line stands above a column that is mostly numbers or dates. */
  private boolean headsFigures(int index) {
    return columnsOfFigures(index) > 0;
  }

  private long columnsOfFigures(int index) {
    List<Line> below = lines.subList(index + 1, lines.size());
    return IntStream.range(0, lines.get(index).width())
        .filter(
            column ->
                !lines.get(index).cell(column).isEmpty()
                    && 2 * below.stream().filter(line -> isFigure(line.cell(column))).count()
                        > below.size())
        .count();
  }

  private static boolean hasNumber(Line line) {
    return line.texts().stream().anyMatch(text -> WrittenNumber.of(text) != null);
  }

  static boolean isFigure(Value cell) {
    return cell instanceof Value.Text
        ? WrittenNumber.of(cell.text()) != null || WrittenDate.of(cell.text()) != null
        : !cell.isEmpty();
  }
}
