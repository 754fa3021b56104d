package dev.composite.formula;

import dev.composite.config.value.FieldType;
import dev.composite.config.value.Need;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueException;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A parsed formula. It does not know what its names mean: the caller binds each of {@link #names}
 * by its position.
 */
public record Formula(String text, Expression root, List<String> names) implements Serializable {

  /** Among the names, it stands for the date that {@code TODAY()} gives. */
  public static final String TODAY = "TODAY()";

  /** Parses a formula, or throws a {@link ValueException} that names the place and the mend. */
  public static Formula parse(String text) {
    return new FormulaParser(text).parse();
  }

  /** The formula that reads one name and does nothing more. */
  public static Formula reading(String name) {
    return new Formula(name, new Expression.NameUse(0), List.of(name));
  }

  /** The formula that makes a JSON object of its names. */
  public static Formula objectOf(List<String> names) {
    return new Formula(String.join(", ", names), new Expression.ObjectOf(names), names);
  }

  /** Whether it gives its one name's value, and does nothing more. */
  public boolean isACopy() {
    return root instanceof Expression.NameUse;
  }

  public boolean readsToday() {
    return names.contains(TODAY);
  }

  public Formula withNames(UnaryOperator<String> rename) {
    return new Formula(text, root, names.stream().map(rename).toList());
  }

  /** The formula that gives a value wherever this one gives none. */
  public Formula orElse(Value whenEmpty) {
    return new Formula(
        text,
        new Expression.Call("COALESCE", List.of(root, new Expression.Literal(whenEmpty))),
        names);
  }

  /** The type of every result, given those of the inputs; null where it cannot be told. */
  public @Nullable FieldType resultType(IntFunction<@Nullable FieldType> inputs) {
    return TypeInference.typeOf(root, inputs);
  }

  /** Tells a listener what the input that each name is bound to must be, for such a result. */
  public <T> void traceNeeds(
      Set<Need> ofResult, List<T> inputs, BiConsumer<T, Set<Need>> listener) {
    TypeInference.trace(root, ofResult, (name, need) -> listener.accept(inputs.get(name), need));
  }

  /** The result, which is a {@link Value.Failure} if the formula fails. */
  public Value evaluate(IntFunction<Value> inputs, ZoneId zone) {
    try {
      if (isACopy()) {
        return inputs.apply(0);
      }
      return root.evaluate(new Expression.Scope(name -> unlessFailed(inputs.apply(name)), zone));
    } catch (ValueException failure) {
      return new Value.Failure(failure.reason());
    } catch (RuntimeException unforeseen) {
      // The same row would come again after a restart, so no row may fail the job.
      return new Value.Failure("an internal fault: " + unforeseen);
    }
  }

  /** As {@link #evaluate}, but what follows from a {@link Value.StandIn} is one too. */
  public Value evaluateWithStandIns(IntFunction<Value> inputs, ZoneId zone) {
    if (isACopy()) {
      Value input = inputs.apply(0);
      if (!(input instanceof Value.StandIn)) {
        return input;
      }
    }
    return new StandInInputs(this, inputs).evaluate(zone);
  }

  /** Null for a part that is more than a name. */
  @Nullable String nameOf(Expression part) {
    return part instanceof Expression.NameUse read ? names.get(read.position()) : null;
  }

  private static Value unlessFailed(Value input) {
    if (input instanceof Value.Failure failure) {
      throw new ValueException(failure.cause());
    }
    return input;
  }

  @Override
  public String toString() {
    return text;
  }
}
