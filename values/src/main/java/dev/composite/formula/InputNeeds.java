package dev.composite.formula;

import dev.composite.config.value.FieldType;
import dev.composite.config.value.Need;
import dev.composite.config.value.Times;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * Tells, without running a formula, which of its names must be numbers or dates.
 *
 * @param listener given a name's position each time that the formula reads it
 */
record InputNeeds(BiConsumer<Integer, Set<Need>> listener) {

  void visit(Expression expression, Set<Need> ofResult) {
    if (expression instanceof Expression.NameUse name) {
      listener.accept(name.position(), ofResult);
    } else if (expression instanceof Expression.Call call) {
      Signature.Needs needs = Functions.named(call.function()).signature().needs();
      for (int index = 0; index < call.arguments().size(); index++) {
        visit(call.arguments().get(index), needs.of(index, ofResult));
      }
    } else if (expression instanceof Expression.Chain chain) {
      List<Expression> operands = chain.parts().toList();
      operands.forEach(operand -> visit(operand, ofOperand(chain.operators().get(0), operands)));
    }
  }

  /**
   * A chain's operators have one precedence, and so need the same. Text that is tested for being
   * equal to text stays as it is typed.
   */
  private static Set<Need> ofOperand(InfixOperator operator, List<Expression> operands) {
    boolean isEquality = operator == InfixOperator.EQUAL || operator == InfixOperator.NOT_EQUAL;
    return isEquality && operands.stream().anyMatch(InputNeeds::isNumberOrDate)
        ? Need.AN_ORDER
        : operator.signature.needs().of(0, Need.NONE);
  }

  private static boolean isNumberOrDate(Expression operand) {
    if (operand instanceof Expression.Literal literal
        && Times.read(literal.value(), ZoneOffset.UTC) != null) {
      return true;
    }
    FieldType type = new ResultTypes(name -> null).of(operand);
    return type != null && (type.isNumeric() || type == FieldType.DATE);
  }
}
