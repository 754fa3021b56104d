package dev.composite.formula;

import static java.util.Objects.requireNonNull;

import dev.composite.config.value.ErrorTexts;
import dev.composite.config.value.Texts;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueException;
import java.time.ZoneId;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A formula's inputs, of which some may be {@link Value.StandIn}s. Its result is one too, unless
 * the formula would give the same if they failed, as under {@code IFERROR}, or names their text.
 */
final class StandInInputs {
  private final Formula formula;
  private final IntFunction<Value> inputs;
  private @Nullable String firstCause;

  StandInInputs(Formula formula, IntFunction<Value> inputs) {
    this.formula = formula;
    this.inputs = inputs;
  }

  Value evaluate(ZoneId zone) {
    Value result = formula.evaluate(this::asShown, zone);
    String cause = firstCause;
    boolean isSound =
        cause == null
            || result instanceof Value.Failure
            || result.equals(formula.evaluate(this::asFailed, zone));
    return isSound ? result : new Value.StandIn(result, requireNonNull(cause));
  }

  private Value asShown(int name) {
    Value input = inputs.apply(name);
    if (firstCause == null && input instanceof Value.StandIn standIn) {
      firstCause = standIn.cause();
    }
    return Value.StandIn.shown(input);
  }

  private Value asFailed(int name) {
    Value input = inputs.apply(name);
    if (input instanceof Value.StandIn standIn && !isNamed(standIn)) {
      throw new ValueException(standIn.cause());
    }
    return Value.StandIn.shown(input);
  }

  private boolean isNamed(Value.StandIn standIn) {
    return ErrorTexts.causeOf(standIn.shown()).isPresent()
        && Texts.fold(formula.text()).contains(Texts.fold(standIn.text()));
  }
}
