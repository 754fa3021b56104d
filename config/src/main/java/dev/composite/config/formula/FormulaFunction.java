package dev.composite.config.formula;

import dev.composite.config.value.Texts;
import dev.composite.config.value.Value;
import java.util.function.Function;

/** A function that formulas may call, and how many arguments it takes. */
record FormulaFunction(String name, int fewest, int most, Function<Arguments, Value> body) {
  static final int ANY = Integer.MAX_VALUE;

  /** A function whose result is empty when any argument is. */
  static FormulaFunction strict(
      String name, int fewest, int most, Function<Arguments, Value> body) {
    return new FormulaFunction(
        name,
        fewest,
        most,
        arguments -> arguments.anyEmpty() ? Value.EMPTY : body.apply(arguments));
  }

  Value apply(Arguments arguments) {
    return body.apply(arguments);
  }

  String describeArity() {
    if (most == ANY) {
      return "at least " + Texts.count(fewest, "argument");
    }
    return (fewest == most ? "" : fewest + " to ") + Texts.count(most, "argument");
  }
}
