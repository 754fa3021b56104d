package dev.composite.formula;

import dev.composite.config.value.Decimals;
import dev.composite.config.value.Numbers;
import dev.composite.config.value.Value;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The operators between two values. Arithmetic on an empty value is empty. */
enum InfixOperator {
  EQUAL(0, "=", "=="),
  NOT_EQUAL(0, "<>", "!="),
  LESS(0, "<"),
  AT_MOST(0, "<="),
  GREATER(0, ">"),
  AT_LEAST(0, ">="),
  CONCATENATE(1, "&"),
  ADD(2, "+"),
  SUBTRACT(2, "-"),
  MULTIPLY(3, "*"),
  DIVIDE(3, "/"),
  POWER(4, "^");

  static final int HIGHEST_PRECEDENCE = 4;

  private final int precedence;

  @SuppressWarnings("ImmutableEnumChecker") // The list cannot be changed.
  private final List<String> symbols;

  InfixOperator(int precedence, String... symbols) {
    this.precedence = precedence;
    this.symbols = List.of(symbols);
  }

  static @Nullable InfixOperator find(String written, int precedence) {
    for (InfixOperator operator : values()) {
      if (operator.precedence == precedence && operator.symbols.contains(written)) {
        return operator;
      }
    }
    return null;
  }

  Value apply(Value left, Value right, ZoneId zone) {
    boolean takesEmpty = this == EQUAL || this == NOT_EQUAL || this == CONCATENATE;
    if (!takesEmpty && (left.isEmpty() || right.isEmpty())) {
      return Value.EMPTY;
    }
    return switch (this) {
      case EQUAL -> Value.of(Comparisons.equal(left, right, zone));
      case NOT_EQUAL -> Value.of(!Comparisons.equal(left, right, zone));
      case LESS -> Value.of(Comparisons.compare(left, right, zone) < 0);
      case AT_MOST -> Value.of(Comparisons.compare(left, right, zone) <= 0);
      case GREATER -> Value.of(Comparisons.compare(left, right, zone) > 0);
      case AT_LEAST -> Value.of(Comparisons.compare(left, right, zone) >= 0);
      case CONCATENATE -> TextFunctions.concatenate(left.text(), right.text());
      case ADD -> Arithmetic.add(left, right, zone);
      case SUBTRACT -> Arithmetic.subtract(left, right, zone);
      case MULTIPLY -> Decimals.multiply(Decimals.require(left), Decimals.require(right));
      case DIVIDE -> Decimals.divide(Decimals.require(left), Decimals.require(right));
      case POWER -> Arithmetic.power(Decimals.require(left), Numbers.require(right));
    };
  }
}
