package dev.composite.formula;

import static dev.composite.formula.FormulaFunction.ANY;
import static dev.composite.formula.FormulaFunction.lenient;
import static dev.composite.formula.FormulaFunction.strict;

import dev.composite.config.value.FieldType;
import dev.composite.config.value.Need;
import dev.composite.config.value.Numbers;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueException;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Conditions and choices. Each evaluates only the arguments that it needs. */
final class LogicFunctions {
  private static final Signature ANY_OF = Signature.choosing(index -> true);
  private static final Signature BRANCHES =
      Signature.choosing(index -> index % 2 == 1).ofUnknownType();
  private static final Signature OF_A_NUMBER = Signature.giving(FieldType.BOOLEAN, Need.A_NUMBER);

  private LogicFunctions() {}

  static List<FormulaFunction> all() {
    return List.of(
        lenient(
            "IF",
            2,
            3,
            Signature.choosing(index -> index > 0),
            call -> branch(call, 0, call::truth)),
        lenient("IFS", 2, ANY, BRANCHES, call -> branch(call, 0, call::truth)),
        lenient(
            "SWITCH", 3, ANY, Signature.giving(null, Need.NONE), LogicFunctions::firstEqualBranch),
        lenient("IFERROR", 2, 2, ANY_OF, LogicFunctions::ifError),
        lenient("COALESCE", 1, ANY, ANY_OF, LogicFunctions::coalesce),
        lenient("NULLIF", 2, 2, ANY_OF.ofUnknownType(), LogicFunctions::nullIf),
        lenient("IN", 2, ANY, Signature.TEST, LogicFunctions::isAmong),
        lenient("AND", 1, ANY, Signature.TEST, call -> untilOneIs(false, call)),
        lenient("OR", 1, ANY, Signature.TEST, call -> untilOneIs(true, call)),
        strict("NOT", 1, 1, Signature.TEST, call -> Value.of(!call.truth(0))),
        lenient("ISBLANK", 1, 1, Signature.TEST, call -> Value.of(call.value(0).isEmpty())),
        lenient(
            "ISNUMBER", 1, 1, OF_A_NUMBER, call -> Value.of(Numbers.read(call.value(0)) != null)));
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

  /** As for `=`, an empty value gives empty. */
  private static Value isAmong(Arguments call) {
    Value sought = call.value(0);
    return sought.isEmpty()
        ? Value.EMPTY
        : Value.of(
            IntStream.range(1, call.size())
                .anyMatch(index -> Comparisons.equal(sought, call.value(index), call.zone())));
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
