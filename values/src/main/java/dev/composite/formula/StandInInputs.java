package dev.composite.formula;

import dev.composite.config.value.ErrorTexts;
import dev.composite.config.value.Texts;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/**
 * A formula's inputs, of which some may be {@link Value.StandIn}s. Its result is one too, unless
 * the formula would give the same if they failed, as under {@code IFERROR}, or names their text.
 */
record StandInInputs(Formula formula, IntFunction<Value> inputs) {
  Value evaluate(ZoneId zone) {
    List<String> causes = new ArrayList<>();
    Value result = formula.evaluate(name -> asShown(name, causes), zone);
    boolean isSound =
        causes.isEmpty()
            || result instanceof Value.Failure
            || result.equals(formula.evaluate(this::asFailed, zone));
    return isSound ? result : new Value.StandIn(result, causes.get(0));
  }

  private Value asShown(int name, List<String> causes) {
    Value input = inputs.apply(name);
    if (input instanceof Value.StandIn standIn) {
      causes.add(standIn.cause());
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
