package dev.composite.formula;

import static java.util.stream.Collectors.toUnmodifiableSet;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A part of a formula that is added to or taken from the others.
 *
 * @param inputs the positions of the names that it reads
 * @param name what it stands for; null if it is more than a name
 */
public record Term(Set<Integer> inputs, @Nullable String name) {

  /** Those that read a name. It sees through a constant factor, a rounding and a choice. */
  public static List<Term> of(Formula formula) {
    return termsOf(formula.root())
        .map(part -> new Term(inputsOf(part), formula.nameOf(part)))
        .toList();
  }

  private static Stream<Expression> termsOf(Expression expression) {
    List<Expression> varying =
        expression.parts().filter(part -> !inputsOf(part).isEmpty()).toList();
    return isSum(expression) || (varying.size() == 1 && isScaling(expression))
        ? varying.stream().flatMap(Term::termsOf)
        : choicesOf(expression)
            .map(choice -> termsOf(choice).toList())
            .filter(terms -> terms.size() > 1)
            .findFirst()
            .orElse(List.of(expression))
            .stream();
  }

  /** The arguments that may become a call's result, whatever its sign. */
  private static Stream<Expression> choicesOf(Expression expression) {
    return expression instanceof Expression.Call call
            && Set.of("IF", "IFERROR", "COALESCE", "MIN", "MAX", "ABS").contains(call.function())
        ? call.parts().skip(call.function().equals("IF") ? 1 : 0)
        : Stream.empty();
  }

  private static boolean isSum(Expression expression) {
    return expression instanceof Expression.Chain chain
        ? EnumSet.of(InfixOperator.ADD, InfixOperator.SUBTRACT).containsAll(chain.operators())
        : expression instanceof Expression.Call call && call.function().equals("SUM");
  }

  private static boolean isScaling(Expression expression) {
    return expression instanceof Expression.Chain chain
        ? EnumSet.of(InfixOperator.MULTIPLY, InfixOperator.DIVIDE).containsAll(chain.operators())
        : expression instanceof Expression.Call call
            && Set.of("ROUND", "COALESCE").contains(call.function());
  }

  private static Set<Integer> inputsOf(Expression expression) {
    return expression
        .nodes()
        .flatMap(
            node ->
                node instanceof Expression.NameUse read
                    ? Stream.of(read.position())
                    : Stream.empty())
        .collect(toUnmodifiableSet());
  }
}
