package dev.composite.job.record;

import dev.composite.config.plan.Shaping;
import dev.composite.config.value.ErrorTexts;
import dev.composite.config.value.Value;
import dev.composite.formula.Formula;
import java.time.ZoneId;
import java.util.Map;
import java.util.Optional;

/** Marks the fields of a source's row that have no true value, so that what follows is known. */
final class FailedFields {
  private FailedFields() {}

  /**
   * The row's values, with a {@link Value.StandIn} for each that has failed here, in a spreadsheet
   * or in the composite that it comes from, or is computed from such a one.
   */
  static Value[] mark(FieldSteps.FieldValues row, Shaping shaping, ZoneId zone) {
    if (isSound(row)) {
      return row.values();
    }
    Value[] marked = row.values().clone();
    for (int position = 0; position < marked.length; position++) {
      Value shown = marked[position];
      marked[position] =
          causeAt(position, row, shaping)
              .<Value>map(cause -> new Value.StandIn(shown, cause))
              .orElse(shown);
    }
    for (Map.Entry<String, Formula> field : shaping.computed().entrySet()) {
      Formula formula = field.getValue();
      int position = row.binding().computedPosition(field.getKey());
      if (formula.evaluateWithStandIns(
              name -> row.binding().read(formula.names().get(name), marked), zone)
          instanceof Value.StandIn standIn) {
        marked[position] = new Value.StandIn(row.values()[position], standIn.cause());
      }
    }
    return marked;
  }

  /** A formula's result for a row, as a stand-in if it follows from a field that has failed. */
  static Value trace(
      Value result, Formula formula, FieldSteps.FieldValues row, Shaping shaping, ZoneId zone) {
    if (isSound(row)) {
      return result;
    }
    Value[] marked = mark(row, shaping, zone);
    return formula.evaluateWithStandIns(
        name -> row.binding().read(formula.names().get(name), marked), zone);
  }

  private static boolean isSound(FieldSteps.FieldValues row) {
    for (Value value : row.values()) {
      if (ErrorTexts.causeOf(value).isPresent()) {
        return false;
      }
    }
    for (Value value : row.raw()) {
      if (value instanceof Value.StandIn) {
        return false;
      }
    }
    return row.failures().isEmpty() && row.doubts().isEmpty();
  }

  private static Optional<String> causeAt(
      int position, FieldSteps.FieldValues row, Shaping shaping) {
    if (position < row.raw().size()
        && row.raw().get(position) instanceof Value.StandIn upstream
        && (upstream.isEmpty() || !shaping.emptyTexts().contains(upstream.text()))) {
      return Optional.of(upstream.cause());
    }
    return Optional.ofNullable(row.failures().get(row.binding().names().get(position)))
        .or(() -> Optional.ofNullable(row.doubts().get(position)).map(Value.Failure::cause))
        .or(() -> ErrorTexts.causeOf(row.values()[position]));
  }
}
