package dev.composite.formula;

import dev.composite.config.value.Texts;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueException;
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

  void checkArity(int given) {
    if (given < fewest || given > most) {
      String range = most == ANY ? "at least " : fewest == most ? "" : fewest + " to ";
      String arity = range + Texts.count(most == ANY ? fewest : most, "argument");
      throw new ValueException("%s takes %s, not %s.".formatted(name, arity, given));
    }
  }
}
