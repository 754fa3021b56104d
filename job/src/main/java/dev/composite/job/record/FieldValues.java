package dev.composite.job.record;

import dev.composite.config.plan.Shaping;
import dev.composite.config.value.ErrorTexts;
import dev.composite.config.value.Keys;
import dev.composite.config.value.Value;
import dev.composite.formula.Formula;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A row after the {@link FieldSteps}.
 *
 * @param raw the record's values before them
 * @param failures the cause for each field that is empty because it has failed
 * @param doubts why each cell, by its position, has been left as text and must not be calculated
 *     with
 * @param problem null unless a failure makes the record bad
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record FieldValues(
    FieldBinding binding,
    List<Value> raw,
    Value[] values,
    Map<String, String> failures,
    Map<Integer, Value.Failure> doubts,
    @Nullable String problem) {
  Value read(String field) {
    return binding.read(field, values);
  }

  Value readOrDoubt(String field) {
    Value doubt = doubts.isEmpty() ? null : doubts.get(binding.position(field));
    return doubt != null ? doubt : read(field);
  }

  /** Identifies the row by all that it holds. */
  String contentHash() {
    NavigableMap<String, Value> fields = new TreeMap<>();
    for (int position = 0; position < values.length; position++) {
      fields.put(binding.contentNames().get(position), values[position]);
    }
    return Keys.contentHash(fields);
  }

  /**
   * The values, with a {@link Value.StandIn} for each that has failed here, in a spreadsheet or in
   * the composite that it comes from, or is computed from such a one.
   */
  Value[] withStandIns(Shaping shaping, ZoneId zone) {
    if (isSound()) {
      return values;
    }
    Value[] marked = values.clone();
    for (int position = 0; position < marked.length; position++) {
      String cause = causeAt(position, shaping).orElse(null);
      marked[position] =
          cause == null ? values[position] : new Value.StandIn(values[position], cause);
    }
    for (Map.Entry<String, Formula> field : shaping.computed().entrySet()) {
      if (!shaping.late().fields().contains(field.getKey())
          && evaluateWithStandIns(field.getValue(), marked, zone)
              instanceof Value.StandIn standIn) {
        int position = binding.computedPosition(field.getKey());
        marked[position] = new Value.StandIn(values[position], standIn.cause());
      }
    }
    return marked;
  }

  /** A formula's result, as a stand-in if it follows from a field that has failed. */
  Value trace(Value result, Formula formula, Shaping shaping, ZoneId zone) {
    return isSound() ? result : evaluateWithStandIns(formula, withStandIns(shaping, zone), zone);
  }

  private Value evaluateWithStandIns(Formula formula, Value[] marked, ZoneId zone) {
    return formula.evaluateWithStandIns(
        name -> binding.read(formula.names().get(name), marked), zone);
  }

  private boolean isSound() {
    for (int position = 0; position < values.length; position++) {
      if (ErrorTexts.isOne(values[position])
          || (position < raw.size() && raw.get(position) instanceof Value.StandIn)) {
        return false;
      }
    }
    return failures.isEmpty() && doubts.isEmpty();
  }

  private Optional<String> causeAt(int position, Shaping shaping) {
    if (position < raw.size()
        && raw.get(position) instanceof Value.StandIn upstream
        && (upstream.isEmpty() || !shaping.emptyTexts().contains(upstream.text()))) {
      return Optional.of(upstream.cause());
    }
    return Optional.ofNullable(failures.get(binding.names().get(position)))
        .or(() -> Optional.ofNullable(doubts.get(position)).map(Value.Failure::cause))
        .or(() -> ErrorTexts.causeOf(values[position]));
  }
}
