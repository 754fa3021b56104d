package dev.composite.operators.rollup;

import dev.composite.config.plan.OutputPlan;
import dev.composite.config.value.FieldNames;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueJson;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Writes the cells of a row that are published, as JSON. */
final class RowText {
  private final OutputPlan output;
  private final List<String> names;
  private final int[] hidden;

  RowText(OutputPlan output) {
    this.output = output;
    names = output.columns().stream().map(OutputPlan.OutputColumn::name).toList();
    hidden =
        IntStream.range(0, names.size())
            .filter(column -> output.columns().get(column).hidden())
            .toArray();
  }

  String of(RowEvaluator cells) {
    return ValueJson.withFailures(shown(cells), failed(cells));
  }

  /** A hidden column counts only as a part of the key. */
  private Map<String, String> failed(RowEvaluator cells) {
    Map<String, String> causes = new LinkedHashMap<>();
    List<Value> fields = cells.winner().fields();
    for (int field = 0; field < fields.size(); field += 2) {
      if (fields.get(field + 1) instanceof Value.StandIn standIn) {
        causes.put(fields.get(field).text(), standIn.cause());
      }
    }
    cells
        .standIns()
        .forEach(
            (column, cause) -> {
              if (!output.columns().get(column).hidden()
                  || output.key().stream().anyMatch(part -> part.column() == column)) {
                causes.put(names.get(column), cause);
              }
            });
    return causes;
  }

  private String shown(RowEvaluator cells) {
    if (output.allFields()) {
      return ValueJson.object(amongFields(cells.values(), cells.winner()));
    }
    List<Value> shown = hidden.length == 0 ? cells.values() : new ArrayList<>(cells.values());
    for (int column : hidden) {
      shown.set(column, Value.EMPTY);
    }
    return ValueJson.object(names, shown);
  }

  /** Under {@code columns: all}, a key column takes the place of the field that it names. */
  private Map<String, Value> amongFields(List<Value> columnValues, Candidate winner) {
    Map<String, Value> cells = new LinkedHashMap<>();
    for (int field = 0; field < winner.fields().size(); field += 2) {
      cells.put(winner.fields().get(field).text(), winner.fields().get(field + 1));
    }
    for (int column = 0; column < columnValues.size(); column++) {
      String name = names.get(column);
      if (!cells.containsKey(name)) {
        FieldNames fields = new FieldNames(List.copyOf(cells.keySet()));
        name = fields.has(name) ? fields.names().get(fields.find(name)) : name;
      }
      cells.put(name, columnValues.get(column));
    }
    return cells;
  }
}
