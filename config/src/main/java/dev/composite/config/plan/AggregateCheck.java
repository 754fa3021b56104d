package dev.composite.config.plan;

import static java.util.Objects.requireNonNullElse;

import dev.composite.config.definition.Checks;
import dev.composite.config.definition.ColumnDefinition;
import dev.composite.config.definition.ProblemCode;
import dev.composite.formula.Formula;
import dev.composite.formula.LoneAggregate;

/** Finds formulas that are written as SQL's aggregates, and shows the roll-up that was meant. */
final class AggregateCheck {
  private AggregateCheck() {}

  /** Where rows collapse, one row's value would pass for the total, so the formula is refused. */
  static void ofColumn(ColumnDefinition column, boolean rowsCollapse, Checks here) {
    Formula formula = Parsing.formula(column.formula(), here);
    LoneAggregate call = formula == null ? null : LoneAggregate.in(formula).orElse(null);
    if (call != null) {
      boolean rolledUpAnyway =
          call.isAlone()
              && column.rollup() != null
              && column.rollup().name().equals(call.function());
      here.report(
          rowsCollapse && !rolledUpAnyway ? ProblemCode.INVALID_FORMULA : ProblemCode.NO_EFFECT,
          call.explain(requireNonNullElse(column.name(), "total"))
              + (rowsCollapse ? "" : " Add `key` to say what to group by."));
    }
  }

  static void ofSource(Formula formula, Checks here) {
    LoneAggregate.in(formula)
        .ifPresent(call -> here.report(ProblemCode.NO_EFFECT, call.explain("total")));
  }

  /** A condition on one row's value, where a total was meant, would keep the wrong rows. */
  static void ofCondition(Formula formula, Checks here) {
    LoneAggregate.in(formula)
        .map(call -> call.explain("total") + " `having` may read that column.")
        .ifPresent(message -> here.report(ProblemCode.INVALID_FORMULA, message));
  }
}
