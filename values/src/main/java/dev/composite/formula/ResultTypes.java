package dev.composite.formula;

import dev.composite.config.value.FieldType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Tells a formula's type without running it. Null stands for a type that depends on the values. */
record ResultTypes(IntFunction<@Nullable FieldType> inputs) {

  @Nullable FieldType of(Expression expression) {
    if (expression instanceof Expression.Literal literal) {
      return literal.value().isEmpty() ? null : FieldType.of(literal.value());
    }
    if (expression instanceof Expression.NameUse name) {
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
      InfixOperator operator, @Nullable FieldType left, @Nullable FieldType right) {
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
    List<@Nullable FieldType> arguments = new ArrayList<>();
    call.arguments().forEach(argument -> arguments.add(of(argument)));
    return Functions.named(call.function()).signature().result().of(arguments);
  }
}
