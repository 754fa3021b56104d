package dev.composite.config.plan;

import static java.util.Objects.requireNonNullElse;

import dev.composite.config.definition.Checks;
import dev.composite.config.definition.ColumnDefinition;
import dev.composite.config.definition.ProblemCode;
import dev.composite.config.value.Texts;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueException;
import dev.composite.config.value.ValueType;
import dev.composite.formula.Formula;
import dev.composite.formula.LoneAggregate;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** Parses the formulas and types of a definition, turning what is wrong into problems. */
final class Parsing {
  private Parsing() {}

  static @Nullable Formula formula(@Nullable String text, Checks here) {
    try {
      return text == null ? null : Formula.parse(text);
    } catch (ValueException invalid) {
      String start = "The formula `" + Texts.excerpt(String.valueOf(text)) + "` cannot be read: ";
      here.report(ProblemCode.INVALID_FORMULA, start + invalid.reason());
      return null;
    }
  }

  /** A condition on one row's value, where a total was meant, would keep the wrong rows. */
  static void refuseAggregate(Formula condition, Checks here) {
    LoneAggregate.in(condition)
        .map(call -> call.explain("total") + " `having` may read that column.")
        .ifPresent(message -> here.report(ProblemCode.INVALID_FORMULA, message));
  }

  /** Where rows collapse, one row's value would pass for the total, so the formula is refused. */
  static void checkAggregate(ColumnDefinition column, boolean rowsCollapse, Checks here) {
    Formula formula = formula(column.formula(), here);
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

  static @Nullable ValueType type(@Nullable String text, Checks here) {
    try {
      return text == null ? null : ValueType.parse(text);
    } catch (ValueException invalid) {
      here.invalid("In `" + here.place() + "`, " + invalid.reason());
      return null;
    }
  }

  /** A number or a boolean if it is spelt as one, and else text. It must fit the type, if any. */
  static Value constant(String text, @Nullable ValueType type, Checks here) {
    Value written = Value.of(text);
    if (Calculation.convert(written, type, ZoneOffset.UTC) instanceof Value.Failure misfit) {
      here.invalid("In `" + here.place() + "`, " + misfit.cause() + ".");
    }
    if (type != null) {
      return written;
    }
    if (text.matches("-?(0|[1-9][0-9]{0,30})(\\.[0-9]{1,30})?")) {
      return Value.of(new BigDecimal(text));
    }
    return text.matches("true|false") ? Value.of(text.equals("true")) : written;
  }
}
