package dev.composite.connectors.formats;

import dev.composite.config.value.TotalLabel;
import dev.composite.config.value.TotalLabel.Certainty;
import dev.composite.config.value.Value;
import dev.composite.config.value.WrittenNumber;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A row that may be a total, by its label and by what else it has. Whether it adds up is not known
 * yet.
 *
 * @param column that of the label
 * @param groups the columns of words ahead of the label, which must name the row's section
 * @param certainty of the row as a whole
 */
record TotalClaim(
    RowNumbers row, int column, TotalLabel label, List<Integer> groups, Certainty certainty) {
  /** SAP marks a total with a star for each level. */
  private static final Pattern STARS = Pattern.compile("\\*+");

  /** A dash for no amount, or an error such as that of a ratio of zeros. */
  private static final Pattern PLACEHOLDER =
      Pattern.compile("[\\p{Sc}\\s]*[-–—][\\p{Sc}\\s]*|#.+[!?]");

  /** "All regions", "12 orders", hours and minutes, or "n/a". */
  private static final Pattern OF_MANY_ROWS =
      Pattern.compile(
          "(?i:\\(?(?:all|alle|tous|todos)\\b.*|n/a)|\\d+ \\p{Ll}+|\\d+(?::[0-5]\\d){1,2}");

  /** That of the most certain label among the cells, or -1. Every row of a table is asked. */
  static int labelColumn(List<Value> cells) {
    int found = -1;
    Certainty best = Certainty.POSSIBLE;
    for (int column = 0; column < cells.size(); column++) {
      TotalLabel label = labelIn(cells.get(column));
      if (label != null && (found < 0 || label.certainty().compareTo(best) > 0)) {
        found = column;
        best = label.certainty();
      }
    }
    return found;
  }

  /** Null for a row that is data, a heading or a note, whatever it adds up to. */
  static @Nullable TotalClaim of(RowNumbers row, UsualRows usual) {
    int column = labelColumn(row.cells());
    TotalLabel label = column < 0 ? null : labelIn(row.cells().get(column));
    if (label == null || !row.hasFigures()) {
      return null;
    }
    List<Integer> words =
        row.columns()
            .filter(other -> other != column && row.isWord(other) && !saysNothing(row.text(other)))
            .boxed()
            .toList();
    List<Integer> names = words.stream().filter(other -> !fitsATotal(row.text(other))).toList();
    List<Integer> groups = names.stream().filter(other -> other < column).toList();
    TotalClaim claim = new TotalClaim(row, column, label, groups, label.certainty());
    return usual.leavesAGap(row)
        ? claim.withAGap(names, usual.last())
        : claim.filledIn(words, names, usual);
  }

  /** Whether it has the same groups as a row of its section. */
  boolean isInGroupOf(RowNumbers data) {
    return groups.stream()
        .allMatch(group -> data.text(group).isEmpty() || data.text(group).equals(row.text(group)));
  }

  /** What its section may be called: by its label, or else by its innermost group. */
  String sectionName() {
    return label.name().isEmpty() && !groups.isEmpty()
        ? TotalLabel.nameOf(row.text(groups.get(groups.size() - 1)))
        : label.name();
  }

  /** Whether a cell is ahead of a label that has figures after it, as an id or a year is. */
  boolean isAhead(int cell) {
    return cell < column && row.columns().skip(column).anyMatch(row::isFigure);
  }

  TotalClaim as(Certainty other) {
    return new TotalClaim(row, column, label, groups, other);
  }

  private TotalClaim withAGap(List<Integer> names, RowNumbers above) {
    TotalClaim ungrouped = new TotalClaim(row, column, label, List.of(), certainty);
    if (!names.equals(groups) || hasOwnNumber(above)) {
      return ungrouped.atMost(Certainty.LIKELY);
    }
    boolean onlyRepeats = groups.isEmpty() || (above.width() > 0 && isInGroupOf(above));
    return onlyRepeats ? as(Certainty.CERTAIN) : ungrouped.atMost(Certainty.LIKELY);
  }

  private @Nullable TotalClaim filledIn(List<Integer> words, List<Integer> names, UsualRows usual) {
    String written = row.text(column);
    if (!names.isEmpty()) {
      boolean mayEndItsGroup =
          names.equals(groups)
              && label.certainty() == Certainty.CERTAIN
              && !UsualRows.isLowerCase(written);
      return mayEndItsGroup ? as(Certainty.POSSIBLE) : null;
    }
    if (usual.recurs(written)) {
      return as(Certainty.POSSIBLE);
    }
    boolean isAlone = words.isEmpty() && !hasOwnNumber(usual.last()) && !isNumbered(usual);
    return isAlone ? this : atMost(Certainty.LIKELY);
  }

  /** Whether it has the next id, beside its amounts. The 3 after 1 and 2 may be their sum. */
  private boolean isNumbered(UsualRows usual) {
    return row.columns().filter(row::isFigure).count() > 1
        && row.columns()
            .anyMatch(
                cell -> !row.text(cell).equals("3") && usual.numbersNext(cell, row.number(cell)));
  }

  private boolean hasOwnNumber(RowNumbers above) {
    return row.columns()
        .anyMatch(
            cell ->
                row.isFigure(cell) && isAhead(cell) && !row.text(cell).equals(above.text(cell)));
  }

  private TotalClaim atMost(Certainty most) {
    return certainty.compareTo(most) > 0 ? as(most) : this;
  }

  private static @Nullable TotalLabel labelIn(Value cell) {
    if (!(cell instanceof Value.Text)) {
      return null;
    }
    return cell.text().startsWith("*") && STARS.matcher(cell.text().strip()).matches()
        ? new TotalLabel("", Certainty.POSSIBLE)
        : TotalLabel.of(cell.text());
  }

  private static boolean saysNothing(String word) {
    TotalLabel label = TotalLabel.of(word);
    return (label != null && label.name().isEmpty()) || PLACEHOLDER.matcher(word).matches();
  }

  /** A currency, or what may be said of a whole section. */
  private static boolean fitsATotal(String word) {
    return OF_MANY_ROWS.matcher(word).matches() || WrittenNumber.of("1 " + word) != null;
  }
}
