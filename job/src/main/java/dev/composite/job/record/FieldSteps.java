package dev.composite.job.record;

import dev.composite.config.plan.Calculation;
import dev.composite.config.plan.Plan;
import dev.composite.config.plan.Shaping;
import dev.composite.config.plan.SourcePlan;
import dev.composite.config.value.FieldNames;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueType;
import dev.composite.formula.Formula;
import dev.composite.spi.RawRecord;
import dev.composite.spi.connect.Unavailable;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * Applies a source's {@code empty}, {@code types}, {@code compute} and {@code where} to the values
 * of one row.
 */
final class FieldSteps {
  private static final String ENCODING_ADVICE =
      "; if Debezium has encoded it, set the connector's `value.converter.schemas.enable=true`, or"
          + " `decimal.handling.mode=string` and `time.precision.mode=isostring`";

  private final Plan plan;
  private final Shaping shaping;
  private final Set<String> fieldsInUse;
  private final boolean isEvent;
  private CellForms forms;

  FieldSteps(Plan plan, SourcePlan source) {
    this.plan = plan;
    shaping = source.shaping();
    fieldsInUse = source.fieldsInUse();
    isEvent = source.origin().reading().debezium();
    forms = CellForms.declared(source);
  }

  void readAs(CellForms found) {
    forms = found;
  }

  /** Only a union adds one source's amounts to another's. */
  Map<String, String> currencies() {
    return plan.combination().isUnion() ? forms.currencies() : Map.of();
  }

  FieldValues apply(RawRecord record, FieldBinding binding) {
    Map<String, String> failures = new LinkedHashMap<>();
    Value[] values = prepare(record, binding, failures);
    Map<Integer, Value.Failure> doubts = new TreeMap<>();
    forms.apply(binding, values, doubts);
    Optional<String> problem =
        shaping.types().isEmpty() ? Optional.empty() : convert(binding, values, failures, doubts);
    FieldValues row =
        new FieldValues(binding, record.values(), values, failures, doubts, problem.orElse(null));
    if (!shaping.computed().isEmpty()) {
      compute(row);
    }
    return row;
  }

  /** False only for a row that `where` leaves out whatever forms its cells turn out to have. */
  boolean mayCount(RawRecord record, FieldBinding binding) {
    if (shaping.where() == null) {
      return true;
    }
    FieldValues row = apply(record, binding);
    Value verdict = verdict(row);
    return verdict.equals(Value.TRUE)
        || verdict instanceof Value.Failure
        || row.problem() != null
        || !row.failures().isEmpty();
  }

  /**
   * True for a row that counts, a failure for one that cannot be judged, and else false or empty.
   */
  Value verdict(FieldValues row) {
    Formula where = shaping.where();
    if (where == null) {
      return Value.TRUE;
    }
    Value result = evaluate(where, row);
    if (!result.equals(Value.TRUE) && !(result instanceof Value.Failure)) {
      result = row.trace(result, where, shaping, plan.zone());
    }
    return Calculation.asVerdict(Calculation.convert(result, ValueType.BOOLEAN, plan.zone()));
  }

  private Value[] prepare(RawRecord record, FieldBinding binding, Map<String, String> failures) {
    Value[] values = new Value[binding.names().size()];
    for (int position = 0; position < values.length; position++) {
      values[position] = withoutEmptyText(Value.StandIn.shown(record.valueAt(position)));
      if (isEvent && values[position].equals(Unavailable.VALUE)) {
        values[position] = new Value.Failure(Unavailable.CAUSE);
      }
      if (values[position] instanceof Value.Failure unreadable) {
        values[position] = Value.EMPTY;
        if (isInUse(position, binding)) {
          failures.put(binding.names().get(position), unreadable.cause());
        }
      }
    }
    return values;
  }

  private boolean isInUse(int position, FieldBinding binding) {
    return plan.output().allFields()
        || fieldsInUse.stream().anyMatch(field -> binding.position(field) == position);
  }

  private Value withoutEmptyText(Value value) {
    return value instanceof Value.Text && shaping.emptyTexts().contains(value.text())
        ? Value.EMPTY
        : value;
  }

  /**
   * Returns the first failure that costs the record. A field that fails is left empty. In a change
   * event only a key field costs it, since a refused update would leave a stale row.
   */
  private Optional<String> convert(
      FieldBinding binding,
      Value[] values,
      Map<String, String> failures,
      Map<Integer, Value.Failure> doubts) {
    Optional<String> first = Optional.empty();
    for (Map.Entry<String, ValueType> declared : shaping.types().entrySet()) {
      String field = declared.getKey();
      int position = binding.position(field);
      if (position == FieldNames.ABSENT) {
        continue;
      }
      Value doubt = doubts.remove(position);
      values[position] =
          doubt != null
              ? doubt
              : Calculation.convert(values[position], declared.getValue(), plan.zone());
      if (values[position] instanceof Value.Failure failure) {
        values[position] = Value.EMPTY;
        String cause = failure.cause() + (isEvent ? ENCODING_ADVICE : "");
        if (!isEvent || shaping.key().contains(field)) {
          first = first.or(() -> Optional.of("in `" + field + "`, " + cause));
        } else if (isInUse(position, binding)) {
          failures.put(field, cause);
        }
      }
    }
    return first;
  }

  private void compute(FieldValues row) {
    for (Map.Entry<String, Formula> field : shaping.computed().entrySet()) {
      if (shaping.late().fields().contains(field.getKey())) {
        continue;
      }
      Value result = evaluate(field.getValue(), row);
      if (result instanceof Value.Failure failure) {
        row.failures().put(field.getKey(), failure.cause());
        result = Value.EMPTY;
      }
      int position = row.binding().computedPosition(field.getKey());
      row.values()[position] = result;
      row.doubts().remove(position);
    }
  }

  private Value evaluate(Formula formula, FieldValues row) {
    return formula.evaluate(name -> row.readOrDoubt(formula.names().get(name)), plan.zone());
  }
}
