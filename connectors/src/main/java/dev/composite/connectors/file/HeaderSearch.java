package dev.composite.connectors.file;

import dev.composite.config.value.Limits;
import dev.composite.config.value.Texts;
import dev.composite.config.value.Value;
import dev.composite.config.value.WrittenDate;
import dev.composite.config.value.WrittenNumber;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds the header among a table's first lines. It is the first, unless what comes before a later
 * one is plainly a title or notes.
 */
final class HeaderSearch {
  private static final int LATEST_HEADER = 20;

  private final List<Line> lines;
  private final Set<String> expectedFields;

  /** The lines are not blank, and there is at least one. */
  HeaderSearch(List<Line> lines, Set<String> expectedFields) {
    this.lines = lines;
    this.expectedFields = expectedFields;
  }

  /**
   * The header's position among the lines. The fields that the definition reads tell best; without
   * them, the table's shape does.
   */
  int find() {
    int best = 0;
    for (int index = 1; index < Math.min(LATEST_HEADER, lines.size()); index++) {
      long gain = expectedIn(index) - expectedIn(best);
      boolean isFuller = lines.get(index).filled() > lines.get(best).filled() && isAllWords(index);
      if (expectedIn(index) > 0
          && (gain > 0 || (gain == 0 && isFuller))
          && (followsBlank(index) || isFullest(index) || expectedIn(index) > 1)) {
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
    return Stream.concat(
            shaped.stream().filter(index -> lines.get(index).filled() >= usualWidth()),
            shaped.stream())
        .findFirst()
        .orElse(0);
  }

  long expectedIn(int index) {
    return lines.get(index).cells().stream()
        .map(cell -> Texts.fold(Texts.excerpt(cell.text(), Limits.MESSAGE_CHARACTERS)))
        .distinct()
        .filter(expectedFields::contains)
        .count();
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
    List<Line> below = lines.subList(index + 1, lines.size());
    return IntStream.range(0, lines.get(index).width())
        .anyMatch(
            column ->
                !lines.get(index).cell(column).isEmpty()
                    && 2 * below.stream().filter(line -> isFigure(line.cell(column))).count()
                        > below.size());
  }

  private static boolean isFigure(Value cell) {
    return cell instanceof Value.Text
        ? WrittenNumber.of(cell.text()) != null || WrittenDate.of(cell.text()) != null
        : !cell.isEmpty();
  }
}
