package dev.composite.job.deliver;

import de.siegmar.fastcsv.reader.CsvReader;
import dev.composite.config.plan.Layouts;
import dev.composite.config.plan.OutputPlan;
import dev.composite.config.plan.Plan;
import dev.composite.config.table.TableLayout;
import dev.composite.config.table.TableRow;
import dev.composite.config.value.FieldType;
import dev.composite.config.value.Keys;
import dev.composite.config.value.Schema;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueJson;
import dev.composite.config.value.ValueType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A table's rows as a test writes them: CSV with a header, or a JSON object on each line. */
record WrittenRows(List<Map<String, Value>> rows) {
  static WrittenRows parse(String text) {
    if (text.startsWith("{")) {
      return new WrittenRows(text.lines().map(ValueJson::parseObject).toList());
    }
    List<Map<String, Value>> rows = new ArrayList<>();
    for (var record : CsvReader.builder().ofNamedCsvRecord(text)) {
      Map<String, Value> cells = new LinkedHashMap<>();
      record.getFieldsAsMap().forEach((name, cell) -> cells.put(name, Value.of(cell)));
      rows.add(cells);
    }
    return new WrittenRows(rows);
  }

  TableLayout layout(Plan plan) {
    List<String> names = rows.stream().flatMap(row -> row.keySet().stream()).distinct().toList();
    return Layouts.of(plan, List.of(Schema.untyped(names)));
  }

  /** By their published keys, with each cell in its column's type. */
  Map<String, TableRow> computed(Plan plan) {
    Map<String, FieldType> types = layout(plan).types();
    Map<String, TableRow> computed = new HashMap<>();
    for (Map<String, Value> row : rows) {
      Map<String, Value> cells = new LinkedHashMap<>(row);
      types.forEach(
          (name, type) ->
              cells.computeIfPresent(
                  name, (same, cell) -> ValueType.of(type).convert(cell, plan.zone())));
      computed.put(keyOf(cells, plan.output()), new TableRow(ValueJson.object(cells), 1, 1));
    }
    return computed;
  }

  private static String keyOf(Map<String, Value> cells, OutputPlan output) {
    List<Value> parts = new ArrayList<>();
    for (OutputPlan.KeyPart part : output.key()) {
      parts.add(part.coercion().normalize(cells.get(output.columns().get(part.column()).name())));
    }
    return Keys.published(Keys.of(parts));
  }
}
