package dev.composite.formula;

import dev.composite.config.value.FieldType;
import java.util.ArrayList;
import java.util.Arrays;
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
      List<@Nullable FieldType> arguments = new ArrayList<>();
      call.arguments().forEach(argument -> arguments.add(of(argument)));
      return Functions.named(call.function()).signature().result().of(arguments);
    }
    Expression.Chain chain = (Expression.Chain) expression;
    FieldType type = of(chain.first());
    for (int index = 0; index < chain.operators().size(); index++) {
      List<@Nullable FieldType> sides = Arrays.asList(type, of(chain.operands().get(index)));
      type = chain.operators().get(index).signature.result().of(sides);
    }
    return type;
  }
}
