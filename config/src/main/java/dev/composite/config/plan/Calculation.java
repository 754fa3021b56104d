package dev.composite.config.plan;

import dev.composite.config.value.ErrorTexts;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueException;
import dev.composite.config.value.ValueType;
import dev.composite.formula.Formula;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A value that is worked out for each joined row: a formula with its names bound to fields. */
public record Calculation(Formula formula, List<FieldRef> inputs, @Nullable ValueType type)
    implements Serializable {

  static Calculation copying(FieldRef field, @Nullable ValueType type) {
    return new Calculation(Formula.reading("field"), List.of(field), type);
  }

  public Value evaluate(SourceValues row, ZoneId zone) {
    Value result =
        formula.isACopy()
            ? inputs.get(0).read(row)
            : formula.evaluate(name -> inputs.get(name).read(row), zone);
    return convert(result, type, zone);
  }

  /** As {@link #evaluate}, but what follows from a field that has failed is a stand-in. */
  public Value evaluateWithStandIns(SourceValues row, ZoneId zone) {
    SourceValues marked = row.withStandIns();
    return marked == null
        ? evaluate(row, zone)
        : convert(
            formula.evaluateWithStandIns(name -> inputs.get(name).read(marked), zone), type, zone);
  }

  /**
   * A filter's result as its verdict. A row that is kept out by a spreadsheet's error has not been
   * judged, so the filter fails.
   */
  public static Value asVerdict(Value result) {
    return result instanceof Value.StandIn standIn
            && !standIn.shown().equals(Value.TRUE)
            && ErrorTexts.isQuotedIn(standIn.cause())
        ? new Value.Failure(standIn.cause())
        : Value.StandIn.shown(result);
  }

  /** Converts to a column's type, if it has one. What cannot be converted becomes a failure. */
  public static Value convert(Value value, @Nullable ValueType type, ZoneId zone) {
    if (type == null || value instanceof Value.Failure) {
      return value;
    }
    if (value instanceof Value.StandIn standIn) {
      Value shown = convert(standIn.shown(), type, zone);
      return shown instanceof Value.Failure ? shown : new Value.StandIn(shown, standIn.cause());
    }
    try {
      return type.convert(value, zone);
    } catch (ValueException failure) {
      return new Value.Failure(failure.reason());
    }
  }

  long sources() {
    return Slot.sourcesOf(slots());
  }

  Stream<Slot> slots() {
    return inputs.stream().flatMap(input -> input.slots().stream());
  }
}
