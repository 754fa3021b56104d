package dev.composite.store.rows;

import dev.composite.config.table.TableLayout;
import dev.composite.config.value.Value;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * One column of a table, within one read.
 *
 * @param cells gives those that pass a filter, in a stream that must be closed
 */
record PublishedColumn(TableLayout.Column layout, Function<CellFilter, Stream<Value>> cells) {
  ColumnSurvey survey(ColumnSurvey.Kind wanted) {
    return ColumnSurvey.ofType(layout.type()).orElseGet(() -> surveyCells(wanted));
  }

  /** A sort reads every row anyway, so it can look for a written number far into the table. */
  ColumnSurvey surveyForSorting() {
    ColumnSurvey survey = survey(ColumnSurvey.Kind.WORDS);
    if (survey.hasText() && survey.most() == ColumnSurvey.Kind.NUMBERS && !survey.isWritten()) {
      try (Stream<Value> others = cells.apply(new CellFilter.NoNumeral())) {
        survey.addWrittenNumbers(others.iterator());
      }
    }
    return survey;
  }

  boolean has(String text) {
    try (Stream<Value> same = cells.apply(new CellFilter.OfText(Operator.EQUAL, text))) {
      return same.findAny().isPresent();
    }
  }

  private ColumnSurvey surveyCells(ColumnSurvey.Kind wanted) {
    try (Stream<Value> filled = cells.apply(new CellFilter.OfText(Operator.UNEQUAL, ""))) {
      return ColumnSurvey.ofCells(filled.iterator(), wanted);
    }
  }
}
