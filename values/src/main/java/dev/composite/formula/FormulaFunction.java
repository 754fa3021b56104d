package dev.composite.formula;

import dev.composite.config.value.Texts;
import dev.composite.config.value.Value;
import java.util.function.Function;

/** A function that formulas may call. This is the one place where it is declared. */
record FormulaFunction(
    String name, int fewest, int most, Signature signature, Function<Arguments, Value> body) {
  static final int ANY = Integer.MAX_VALUE;

  /** A function that gives its own meaning to an empty argument. */
  static FormulaFunction lenient(
      String name, int fewest, int most, Signature signature, Function<Arguments, Value> body) {
    return new FormulaFunction(name, fewest, most, signature, body);
  }

  /** A function whose result is empty when any argument is. */
  static FormulaFunction strict(
      String name, int fewest, int most, Signature signature, Function<Arguments, Value> body) {
    Function<Arguments, Value> guarded = call -> call.anyEmpty() ? Value.EMPTY : body.apply(call);
    return new FormulaFunction(name, fewest, most, signature, guarded);
  }

  String describeArity() {
    if (most == ANY) {
      return "at least " + Texts.count(fewest, "argument");
    }
    return (fewest == most ? "" : fewest + " to ") + Texts.count(most, "argument");
  }
}
