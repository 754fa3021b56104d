package dev.composite.config.plan;

import static java.util.Objects.requireNonNullElse;

import dev.composite.config.definition.Checks;
import dev.composite.config.definition.ColumnDefinition;
import dev.composite.config.definition.ProblemCode;
import dev.composite.formula.Formula;
import dev.composite.formula.LoneAggregate;
import java.util.Locale;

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
          explain(call, requireNonNullElse(column.name(), "total"))
              + (rowsCollapse ? "" : " Add `key` to say what to group by."));
    }
  }

  static void ofSource(Formula formula, Checks here) {
    LoneAggregate.in(formula)
        .ifPresent(call -> here.report(ProblemCode.NO_EFFECT, explain(call, "total")));
  }

  /** A condition on one row's value, where a total was meant, would keep the wrong rows. */
  static void ofCondition(Formula formula, Checks here) {
    LoneAggregate.in(formula)
        .map(call -> explain(call, "total") + " `having` may read that column.")
        .ifPresent(message -> here.report(ProblemCode.INVALID_FORMULA, message));
  }

  private static String explain(LoneAggregate call, String column) {
    return "A formula sees one row, so %s of one argument only gives that row's value. Over several"
            .formatted(call.function())
        + " rows, write a roll-up: `{name: %s, rollup: %s, %s}`."
            .formatted(
                column,
                call.function().toLowerCase(Locale.ROOT),
                call.name() == null ? "formula: …" : "from: " + call.name());
  }
}
