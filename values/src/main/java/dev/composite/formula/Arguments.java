package dev.composite.formula;

import dev.composite.config.value.Decimals;
import dev.composite.config.value.Numbers;
import dev.composite.config.value.Texts;
import dev.composite.config.value.Times;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueException;
import dev.composite.config.value.ValueType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The arguments of one call. Each is evaluated when first asked for, so a branch not taken cannot
 * fail.
 */
final class Arguments {
  private final List<Expression> expressions;
  private final Expression.Scope scope;
  private final @Nullable Value[] values;

  Arguments(List<Expression> expressions, Expression.Scope scope) {
    this.expressions = expressions;
    this.scope = scope;
    this.values = new Value[expressions.size()];
  }

  int size() {
    return expressions.size();
  }

  ZoneId zone() {
    return scope.zone();
  }

  Value value(int index) {
    Value value = values[index];
    if (value == null) {
      value = expressions.get(index).evaluate(scope);
      values[index] = value;
    }
    return value;
  }

  boolean anyEmpty() {
    for (int index = 0; index < size(); index++) {
      if (value(index).isEmpty()) {
        return true;
      }
    }
    return false;
  }

  String text(int index) {
    return value(index).text();
  }

  BigDecimal number(int index) {
    return Numbers.require(value(index));
  }

  /** A number to calculate with, which keeps its error. */
  Value.Decimal decimal(int index) {
    return Decimals.require(value(index));
  }

  /** A whole number; as in a spreadsheet, a fraction is cut off. */
  int integer(int index) {
    try {
      return number(index).setScale(0, RoundingMode.DOWN).intValueExact();
    } catch (ArithmeticException overflow) {
      throw new ValueException(Texts.quote(text(index)) + " is too large for this argument");
    }
  }

  /** A condition; an empty one is not true. */
  boolean truth(int index) {
    return !value(index).isEmpty() && ValueType.toBoolean(value(index));
  }

  ZonedDateTime time(int index) {
    return Times.require(value(index), zone());
  }
}
