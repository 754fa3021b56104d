package dev.composite.config.formula;

import dev.composite.config.value.FieldType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Tells a formula's type without running it. Null stands for a type that depends on the values. */
final class ResultTypes {
  private final IntFunction<@Nullable FieldType> inputs;

  ResultTypes(IntFunction<@Nullable FieldType> inputs) {
    this.inputs = inputs;
  }

  @Nullable FieldType of(Expression expression) {
    if (expression instanceof Expression.Literal literal) {
      return literal.value().isEmpty() ? null : FieldType.of(literal.value());
    }
    if (expression instanceof Expression.Name name) {
      return inputs.apply(name.position());
    }
    if (expression instanceof Expression.Call call) {
      return of(call);
    }
    Expression.Chain chain = (Expression.Chain) expression;
    FieldType type = of(chain.first());
    for (int index = 0; index < chain.operators().size(); index++) {
      type = of(chain.operators().get(index), type, of(chain.operands().get(index)));
    }
    return type;
  }

  /** Text may read as a date, so a sum is known to be a number only if its terms are. */
  private static @Nullable FieldType of(
      Operator operator, @Nullable FieldType left, @Nullable FieldType right) {
    return switch (operator) {
      case EQUAL, NOT_EQUAL, LESS, AT_MOST, GREATER, AT_LEAST -> FieldType.BOOLEAN;
      case CONCATENATE -> FieldType.TEXT;
      case MULTIPLY, DIVIDE, POWER -> FieldType.NUMBER;
      case ADD, SUBTRACT ->
          left != null && right != null && left.isNumeric() && right.isNumeric()
              ? FieldType.NUMBER
              : null;
    };
  }

  private @Nullable FieldType of(Expression.Call call) {
    List<Expression> arguments = call.arguments();
    return switch (call.function()) {
      case "IF" -> ofAny(arguments.subList(1, arguments.size()));
      case "COALESCE", "IFERROR" -> ofAny(arguments);
      case "AND",
          "OR",
          "NOT",
          "ISBLANK",
          "ISNUMBER",
          "EXACT",
          "CONTAINS",
          "STARTSWITH",
          "ENDSWITH" ->
          FieldType.BOOLEAN;
      case "ROUND",
          "ROUNDUP",
          "ROUNDDOWN",
          "TRUNC",
          "FLOOR",
          "CEILING",
          "ABS",
          "MOD",
          "POWER",
          "SQRT",
          "SUM",
          "VALUE" ->
          FieldType.NUMBER;
      case "LEN",
          "SIGN",
          "YEAR",
          "QUARTER",
          "MONTH",
          "DAY",
          "HOUR",
          "MINUTE",
          "WEEKDAY",
          "ISOWEEKNUM" ->
          FieldType.INTEGER;
      case "DATE", "DATEVALUE", "EOMONTH" -> FieldType.DATE;
      default -> null;
    };
  }

  private @Nullable FieldType ofAny(List<Expression> choices) {
    List<@Nullable FieldType> types = new ArrayList<>();
    choices.forEach(choice -> types.add(of(choice)));
    FieldType all = FieldType.ofAll(types);
    // IF(x, 1, "") is a number or empty, which the values will show.
    return all == FieldType.TEXT ? null : all;
  }
}
