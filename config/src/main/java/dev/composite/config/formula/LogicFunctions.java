package dev.composite.config.formula;

import static dev.composite.config.formula.FormulaFunction.ANY;
import static dev.composite.config.formula.FormulaFunction.strict;

import dev.composite.config.value.Numbers;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueException;
import java.util.List;
import java.util.function.IntPredicate;

/** Conditions and choices. Each evaluates only the arguments that it needs. */
final class LogicFunctions {
  private LogicFunctions() {}

  static List<FormulaFunction> all() {
    return List.of(
        new FormulaFunction("IF", 2, 3, LogicFunctions::firstTrueBranch),
        new FormulaFunction("IFS", 2, ANY, LogicFunctions::firstTrueBranch),
        new FormulaFunction("SWITCH", 3, ANY, LogicFunctions::firstEqualBranch),
        new FormulaFunction("IFERROR", 2, 2, LogicFunctions::ifError),
        new FormulaFunction("COALESCE", 1, ANY, LogicFunctions::coalesce),
        new FormulaFunction("NULLIF", 2, 2, LogicFunctions::nullIf),
        new FormulaFunction("AND", 1, ANY, call -> untilOneIs(false, call)),
        new FormulaFunction("OR", 1, ANY, call -> untilOneIs(true, call)),
        strict("NOT", 1, 1, call -> Value.of(!call.truth(0))),
        new FormulaFunction("ISBLANK", 1, 1, call -> Value.of(call.value(0).isEmpty())),
        new FormulaFunction(
            "ISNUMBER", 1, 1, call -> Value.of(Numbers.read(call.value(0)) != null)));
  }

  private static Value firstTrueBranch(Arguments call) {
    return branch(call, 0, call::truth);
  }

  private static Value firstEqualBranch(Arguments call) {
    return branch(
        call, 1, index -> Comparisons.equal(call.value(0), call.value(index), call.zone()));
  }

  /** Pairs of a test and a result, then perhaps a default. */
  private static Value branch(Arguments call, int firstTest, IntPredicate holds) {
    int index = firstTest;
    for (; index + 1 < call.size(); index += 2) {
      if (holds.test(index)) {
        return call.value(index + 1);
      }
    }
    return index < call.size() ? call.value(index) : Value.EMPTY;
  }

  private static Value ifError(Arguments call) {
    try {
      return call.value(0);
    } catch (ValueException handledByTheFormula) {
      return call.value(1);
    }
  }

  private static Value coalesce(Arguments call) {
    for (int index = 0; index < call.size(); index++) {
      if (!call.value(index).isEmpty()) {
        return call.value(index);
      }
    }
    return Value.EMPTY;
  }

  private static Value nullIf(Arguments call) {
    return Comparisons.equal(call.value(0), call.value(1), call.zone())
        ? Value.EMPTY
        : call.value(0);
  }

  /** As in SQL, an empty argument leaves the result empty unless another one decides it. */
  private static Value untilOneIs(boolean deciding, Arguments call) {
    Value result = Value.of(!deciding);
    for (int index = 0; index < call.size(); index++) {
      if (call.value(index).isEmpty()) {
        result = Value.EMPTY;
      } else if (call.truth(index) == deciding) {
        return Value.of(deciding);
      }
    }
    return result;
  }
}
