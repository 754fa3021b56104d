package dev.composite.connectors.formats;

import dev.composite.config.value.CellSum;
import dev.composite.config.value.TotalLabel.Certainty;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a labelled row adds up a section.
 *
 * @param sums how many of its cells are sums, other than of zeros or without a value
 * @param rows how many rows the section has
 */
record SectionFit(int sums, long rows) {
  /** What a cell is to its column in the section. */
  private enum CellFit {
    SUM,
    /** The 3 below 1 and 2. */
    SUM_OR_ID,
    /** Nothing is added up, and rightly so; or the formula has no value. */
    ZERO,
    /** A mean, a share, a ratio, a count of the rows, a closing balance or an id. */
    NEUTRAL,
    /** Between the least and the greatest, which only two sums beside it make a ratio. */
    WITHIN,
    WRONG
  }

  /** Null unless some cell is a sum, and no other speaks against it. */
  static @Nullable SectionFit of(TotalClaim claim, ColumnSums section, UsualRows usual) {
    if (claim.certainty() != Certainty.CERTAIN && !claim.isInGroupOf(usual.last())) {
      return null;
    }
    List<CellFit> cells = new ArrayList<>();
    for (int column = 0; column < claim.row().width(); column++) {
      if (claim.row().isFigure(column) && !claim.isAhead(column)) {
        CellFit cell = judge(claim, column, section, usual);
        if (cell == CellFit.WRONG) {
          return null;
        }
        cells.add(cell);
      }
    }
    int sums = Collections.frequency(cells, CellFit.SUM);
    if (sums == 0 || claim.certainty() == Certainty.CERTAIN) {
      sums += Collections.frequency(cells, CellFit.SUM_OR_ID);
    }
    boolean onlyZeros = cells.contains(CellFit.ZERO) && !cells.contains(CellFit.NEUTRAL);
    boolean addsUp = cells.contains(CellFit.WITHIN) ? sums > 1 : sums > 0 || onlyZeros;
    return addsUp ? new SectionFit(sums, section.rows()) : null;
  }

  private static CellFit judge(TotalClaim claim, int column, ColumnSums section, UsualRows usual) {
    RowNumbers row = claim.row();
    CellSum number = row.number(column);
    CellSum sum = section.of(column);
    if (row.isUncalculated(column) || (number.isZero() && sum.isZero())) {
      return CellFit.ZERO;
    }
    if (sum.isEmpty()) {
      // Ledgers set their totals in a column of their own.
      return section.columns().stream().anyMatch(other -> other.addsUpTo(number))
          ? CellFit.SUM
          : CellFit.NEUTRAL;
    }
    if (sum.addsUpTo(number)) {
      return usual.numbersNext(column, number) ? CellFit.SUM_OR_ID : CellFit.SUM;
    }
    if (sum.averages(number)
        || row.text(column).endsWith("%")
        || row.text(column).equals(Long.toString(sum.count()))
        || row.text(column).equals(usual.last().text(column))) {
      return CellFit.NEUTRAL;
    }
    if (!usual.spans(column, number)) {
      return CellFit.WRONG;
    }
    boolean isARatio =
        claim.certainty() == Certainty.CERTAIN
            && number.withPoint().stripTrailingZeros().scale() > 0;
    return isARatio ? CellFit.NEUTRAL : CellFit.WITHIN;
  }
}
