package dev.composite.formula;

import java.util.Locale;
import java.util.Optional;
import java.util.Set;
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
    for (Expression node : formula.root().nodes().toList()) {
      if (node instanceof Expression.Call call
          && FUNCTIONS.contains(call.function())
          && call.arguments().size() == 1) {
        String name = formula.nameOf(call.arguments().get(0));
        return Optional.of(new LoneAggregate(call.function(), name, call.equals(formula.root())));
      }
    }
    return Optional.empty();
  }

  /** Shows the roll-up that was meant, as a column of this name. */
  public String explain(String column) {
    String input = name == null ? "formula: …" : "from: " + name;
    return ("A formula sees one row, so %s of one argument only gives that row's value. Over"
            + " several rows, write a roll-up: `{name: %s, rollup: %s, %s}`.")
        .formatted(function, column, function.toLowerCase(Locale.ROOT), input);
  }
}
