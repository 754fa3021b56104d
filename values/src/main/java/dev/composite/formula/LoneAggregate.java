package dev.composite.formula;

import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A call such as {@code SUM(t.amount)}. It looks like SQL's aggregate, but a formula sees one row,
 * so it only gives that row's value back.
 *
 * @param function SUM, MIN or MAX
 * @param name what it reads; null if its argument is more than a name
 * @param isAlone whether the call is the whole formula
 */
public record LoneAggregate(String function, @Nullable String name, boolean isAlone) {
  private static final Set<String> FUNCTIONS = Set.of("SUM", "MIN", "MAX");

  public static Optional<LoneAggregate> in(Formula formula) {
    return calls(formula.root())
        .filter(call -> FUNCTIONS.contains(call.function()) && call.arguments().size() == 1)
        .findFirst()
        .map(
            call ->
                new LoneAggregate(
                    call.function(),
                    call.arguments().get(0) instanceof Expression.NameUse read
                        ? formula.names().get(read.position())
                        : null,
                    call.equals(formula.root())));
  }

  private static Stream<Expression.Call> calls(Expression expression) {
    Stream<Expression.Call> inner = expression.parts().flatMap(LoneAggregate::calls);
    return expression instanceof Expression.Call call
        ? Stream.concat(Stream.of(call), inner)
        : inner;
  }
}
