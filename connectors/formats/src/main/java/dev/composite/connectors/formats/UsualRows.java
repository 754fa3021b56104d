package dev.composite.connectors.formats;

import dev.composite.config.value.CellSum;
import dev.composite.config.value.TotalLabel;
import dev.composite.spi.RawRecord;
import java.math.BigDecimal;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What a table's rows of data are like, against which a labelled row stands out or does not. */
final class UsualRows {
  private static final int TIMES_OF_A_VALUE = 3;

  private final BitSet alwaysFilled = new BitSet();
  private final Set<String> recurringLabels = new HashSet<>();
  private final Map<Integer, Range> ranges = new HashMap<>();
  private RowNumbers last = RowNumbers.NONE;

  /** A column is a numbering while each of its numbers is one more than the last. */
  private record Range(BigDecimal least, BigDecimal greatest, boolean isNumbering) {
    Range with(Range next) {
      return new Range(least.min(next.least), greatest.max(next.greatest), goesOnWith(next.least));
    }

    boolean goesOnWith(BigDecimal number) {
      return isNumbering && number.compareTo(greatest.add(BigDecimal.ONE)) == 0;
    }
  }

  /** The first rows tell of those below a total on top, before their turn has come. */
  UsualRows(List<RawRecord> first) {
    Map<String, Integer> labels = new HashMap<>();
    int unlabelled = 0;
    for (RawRecord record : first) {
      RowNumbers row = RowNumbers.of(record);
      int label = TotalClaim.labelColumn(record.values());
      if (row.hasFigures() && label >= 0) {
        labels.merge(row.text(label), 1, Integer::sum);
      } else if (row.hasFigures()) {
        alwaysFilled.set(0, unlabelled++ == 0 ? row.width() : 0);
        narrowTo(row);
      }
    }
    for (Map.Entry<String, Integer> label : labels.entrySet()) {
      boolean isMoreLikeAValue = isLowerCase(label.getKey()) || label.getValue() > unlabelled;
      TotalLabel words = TotalLabel.of(label.getKey());
      if (words != null
          && words.name().isEmpty()
          && label.getValue() >= TIMES_OF_A_VALUE - (isMoreLikeAValue ? 1 : 0)) {
        recurringLabels.add(label.getKey());
      }
    }
  }

  /** Programs write a value so, and people and reports a label with a capital. */
  static boolean isLowerCase(String text) {
    return Character.isLowerCase(text.charAt(0));
  }

  void see(RowNumbers data) {
    narrowTo(data);
    last = data;
    for (int column = 0; column < data.width(); column++) {
      CellSum number = data.number(column);
      if (!number.isEmpty()) {
        ranges.merge(column, new Range(number.withPoint(), number.withPoint(), true), Range::with);
      }
    }
  }

  /** The latest row of data. */
  RowNumbers last() {
    return last;
  }

  /** Whether the row leaves a cell empty that all rows of data fill. */
  boolean leavesAGap(RowNumbers row) {
    return alwaysFilled.stream().anyMatch(column -> row.text(column).isEmpty());
  }

  /** Whether a label comes so often that it may be one of its column's values. */
  boolean recurs(String label) {
    return recurringLabels.contains(label);
  }

  /** Whether a number is between the least and the greatest of its column. */
  boolean spans(int column, CellSum number) {
    Range range = ranges.get(column);
    return range != null
        && range.least.compareTo(number.withPoint()) <= 0
        && number.withPoint().compareTo(range.greatest) <= 0;
  }

  /** Whether a number is the next of a column that numbers the rows. */
  boolean numbersNext(int column, CellSum number) {
    Range range = ranges.get(column);
    return range != null
        && range.least.compareTo(range.greatest) < 0
        && range.goesOnWith(number.withPoint());
  }

  private void narrowTo(RowNumbers row) {
    for (int column = 0; column < alwaysFilled.length(); column++) {
      if (row.text(column).isEmpty()) {
        alwaysFilled.clear(column);
      }
    }
  }
}
