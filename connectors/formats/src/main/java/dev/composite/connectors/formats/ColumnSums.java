package dev.composite.connectors.formats;

import dev.composite.config.value.CellSum;
import java.util.ArrayList;
import java.util.List;

/**
 * The sums of a run of rows. Those of a section are the difference of two runs from the table's
 * start, so no row need be kept.
 */
record ColumnSums(long rows, List<CellSum> columns) {
  static final ColumnSums NONE = new ColumnSums(0, List.of());

  ColumnSums plus(RowNumbers row) {
    int width = Math.max(columns.size(), row.width());
    List<CellSum> sums = new ArrayList<>(width);
    for (int column = 0; column < width; column++) {
      sums.add(of(column).plus(row.number(column)));
    }
    return new ColumnSums(rows + 1, sums);
  }

  ColumnSums since(ColumnSums earlier) {
    List<CellSum> sums = new ArrayList<>(columns.size());
    for (CellSum sum : columns) {
      sums.add(sum.minus(earlier.of(sums.size())));
    }
    return new ColumnSums(rows - earlier.rows, sums);
  }

  CellSum of(int column) {
    return column < columns.size() ? columns.get(column) : CellSum.NONE;
  }
}
