package dev.composite.config.plan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.composite.config.formula.Formula;
import dev.composite.config.value.Coercion;
import dev.composite.config.value.Need;
import dev.composite.config.value.Texts;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Traces what the table needs to be a number or a date back to the fields of one source. */
final class FieldNeeds {
  private final int source;
  private final List<String> fields;
  private final Map<String, Set<Need>> needs = new TreeMap<>();

  private FieldNeeds(int source, List<String> fields) {
    this.source = source;
    this.fields = fields;
  }

  /** A declared type settles what a field is. Without one, a key field stays as it is typed. */
  static Map<String, Set<Need>> of(
      int source,
      List<String> fields,
      OutputPlan output,
      List<SourcePlan.MatchField> matches,
      Shaping shaping) {
    FieldNeeds traced = new FieldNeeds(source, fields);
    traced.traceOutput(output);
    matches.stream()
        .filter(match -> match.coercion() == Coercion.NUMERIC)
        .forEach(match -> traced.add(fields.get(match.position()), Need.A_NUMBER));
    traced.traceShaping(shaping);
    traced.needs.keySet().removeAll(shaping.key());
    shaping
        .types()
        .forEach(
            (field, type) -> {
              traced.needs.keySet().removeIf(name -> Texts.fold(name).equals(Texts.fold(field)));
              traced.add(field, type.need());
            });
    return traced.needs;
  }

  /** Last column first, since a column reads only those before it. */
  private void traceOutput(OutputPlan output) {
    List<Set<Need>> ofColumns =
        Stream.<Set<Need>>generate(HashSet::new).limit(output.columns().size()).toList();
    output.key().stream()
        .filter(part -> part.coercion() == Coercion.NUMERIC)
        .forEach(part -> trace(output.picks().get(part.pick()), Need.A_NUMBER));
    for (int index = output.columns().size() - 1; index >= 0; index--) {
      OutputPlan.Column column = output.columns().get(index);
      column
          .formula()
          .traceNeeds(
              column.type() == null ? ofColumns.get(index) : column.type().need(),
              (name, need) -> {
                OutputPlan.Input input = column.inputs().get(name);
                switch (input.origin()) {
                  case PICK -> trace(output.picks().get(input.index()), need);
                  case COLUMN -> ofColumns.get(input.index()).addAll(need);
                  case ROLLUP -> trace(output.rollups().get(input.index()));
                }
              });
    }
    output.recency().forEach(field -> add(field, Need.AN_ORDER));
  }

  private void trace(OutputPlan.Rollup rollup) {
    trace(
        rollup.input(),
        switch (rollup.kind()) {
          case SUM, AVERAGE -> Need.A_NUMBER;
          case MIN, MAX -> Need.AN_ORDER;
          case COUNT, COUNT_DISTINCT, CONCAT -> Need.NONE;
        });
  }

  private void trace(Calculation calculation, Set<Need> ofResult) {
    calculation
        .formula()
        .traceNeeds(
            calculation.type() == null ? ofResult : calculation.type().need(),
            (name, need) -> add(calculation.inputs().get(name), need));
  }

  private void traceShaping(Shaping shaping) {
    if (shaping.where() != null) {
      trace(shaping.where(), Need.NONE);
    }
    List<String> computed = new ArrayList<>(shaping.computed().keySet());
    Collections.reverse(computed);
    for (String field : computed) {
      trace(
          requireNonNull(shaping.computed().get(field)),
          requireNonNullElse(needs.remove(field), Need.NONE));
    }
  }

  private void trace(Formula formula, Set<Need> ofResult) {
    formula.traceNeeds(ofResult, (name, need) -> add(formula.names().get(name), need));
  }

  private void add(FieldRef field, Set<Need> need) {
    field.slots().stream()
        .filter(slot -> slot.source() == source)
        .forEach(slot -> add(fields.get(slot.position()), need));
  }

  private void add(String field, Set<Need> need) {
    if (!need.isEmpty()) {
      needs.computeIfAbsent(field, unused -> EnumSet.noneOf(Need.class)).addAll(need);
    }
  }
}
