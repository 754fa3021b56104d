package dev.composite.formula;

import dev.composite.config.value.Decimals;
import dev.composite.config.value.Numbers;
import dev.composite.config.value.Value;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The operators between two values. Arithmetic on an empty value is empty. */
@SuppressWarnings("ImmutableEnumChecker") // The lists cannot be changed, and signatures are pure.
enum InfixOperator {
  EQUAL(0, Signature.TEST, "=", "=="),
  NOT_EQUAL(0, Signature.TEST, "<>", "!="),
  LESS(0, Signature.ORDERING, "<"),
  AT_MOST(0, Signature.ORDERING, "<="),
  GREATER(0, Signature.ORDERING, ">"),
  AT_LEAST(0, Signature.ORDERING, ">="),
  CONCATENATE(1, Signature.TEXT, "&"),
  ADD(2, Signature.ADDING, "+"),
  SUBTRACT(2, Signature.ADDING, "-"),
  MULTIPLY(3, Signature.NUMBER, "*"),
  DIVIDE(3, Signature.NUMBER, "/"),
  POWER(4, Signature.NUMBER, "^");

  static final int HIGHEST_PRECEDENCE = 4;

  final Signature signature;
  private final int precedence;
  private final List<String> symbols;

  InfixOperator(int precedence, Signature signature, String... symbols) {
    this.precedence = precedence;
    this.signature = signature;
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
