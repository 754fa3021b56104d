package dev.composite.formula;

import static dev.composite.formula.FormulaFunction.ANY;
import static dev.composite.formula.FormulaFunction.lenient;
import static dev.composite.formula.FormulaFunction.strict;
import static dev.composite.formula.Signature.NUMBER;

import dev.composite.config.value.Decimals;
import dev.composite.config.value.FieldType;
import dev.composite.config.value.Limits;
import dev.composite.config.value.Need;
import dev.composite.config.value.Numbers;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Functions on numbers. */
final class NumberFunctions {
  private static final Signature INTEGER = Signature.giving(FieldType.INTEGER, Need.A_NUMBER);
  private static final Signature EXTREME = Signature.giving(null, Need.AN_ORDER);

  private NumberFunctions() {}

  static List<FormulaFunction> all() {
    return List.of(
        strict("ROUND", 1, 2, NUMBER, call -> round(call, RoundingMode.HALF_UP)),
        strict("ROUNDUP", 1, 2, NUMBER, call -> round(call, RoundingMode.UP)),
        strict("ROUNDDOWN", 1, 2, NUMBER, call -> round(call, RoundingMode.DOWN)),
        strict("TRUNC", 1, 2, NUMBER, call -> round(call, RoundingMode.DOWN)),
        strict("INT", 1, 1, INTEGER, call -> round(call, RoundingMode.FLOOR)),
        strict("FLOOR", 1, 2, NUMBER, call -> toMultiple(call, RoundingMode.FLOOR)),
        strict("CEILING", 1, 2, NUMBER, call -> toMultiple(call, RoundingMode.CEILING)),
        strict("ABS", 1, 1, NUMBER, call -> absolute(call.decimal(0))),
        strict("SIGN", 1, 1, INTEGER, call -> Value.of(call.number(0).signum())),
        strict("VALUE", 1, 1, NUMBER, call -> call.decimal(0)),
        strict("MOD", 2, 2, NUMBER, call -> Arithmetic.modulo(call.decimal(0), call.decimal(1))),
        strict("POWER", 2, 2, NUMBER, call -> Arithmetic.power(call.decimal(0), call.number(1))),
        strict("SQRT", 1, 1, NUMBER, call -> Decimals.squareRoot(call.decimal(0))),
        lenient("SUM", 1, ANY, NUMBER, NumberFunctions::sum),
        lenient("MIN", 1, ANY, EXTREME, call -> extreme(call, -1)),
        lenient("MAX", 1, ANY, EXTREME, call -> extreme(call, 1)));
  }

  private static Value round(Arguments call, RoundingMode mode) {
    int places = call.size() > 1 ? call.integer(1) : 0;
    if (places < -Limits.NUMBER_DIGITS || places > Limits.NUMBER_DIGITS) {
      throw new ValueException("the number of places must be within ±1,000");
    }
    return Numbers.checked(call.number(0).setScale(places, mode));
  }

  private static Value toMultiple(Arguments call, RoundingMode mode) {
    Value.Decimal step = call.size() > 1 ? call.decimal(1) : new Value.Decimal(BigDecimal.ONE);
    if (step.number().signum() <= 0) {
      throw new ValueException("the step to round to must be above zero");
    }
    return Decimals.toMultiple(call.decimal(0), step, mode);
  }

  private static Value absolute(Value.Decimal decimal) {
    return decimal.number().signum() < 0 ? decimal.negate() : decimal;
  }

  private static Value sum(Arguments call) {
    Optional<Value.Decimal> sum = present(call).map(Decimals::require).reduce(Decimals::add);
    return sum.isPresent() ? sum.get() : Value.EMPTY;
  }

  private static Value extreme(Arguments call, int direction) {
    Comparator<Value> order =
        (left, right) -> direction * Comparisons.compare(left, right, call.zone());
    Value extreme = present(call).max(order).orElse(Value.EMPTY);
    return Numbers.read(extreme) == null ? extreme : Decimals.require(extreme);
  }

  private static Stream<Value> present(Arguments call) {
    return IntStream.range(0, call.size()).mapToObj(call::value).filter(value -> !value.isEmpty());
  }
}
