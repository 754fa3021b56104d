package dev.composite.config.plan;

import dev.composite.config.table.TableLayout;
import dev.composite.config.value.FieldNames;
import dev.composite.config.value.FieldType;
import dev.composite.config.value.Schema;
import dev.composite.config.value.ValueType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Works out the types of a plan's columns. Null stands for a type that nothing tells. */
record ColumnTypes(Plan plan, List<Schema> schemas) {

  @Nullable FieldType of(OutputPlan.OutputColumn column, List<TableLayout.Column> earlier) {
    if (column.type() != null) {
      return column.type().kind();
    }
    return column.formula().resultType(name -> of(column.inputs().get(name), earlier));
  }

  private @Nullable FieldType of(OutputPlan.ColumnInput input, List<TableLayout.Column> earlier) {
    return switch (input.origin()) {
      case COLUMN -> earlier.get(input.index()).type();
      case PICK -> of(plan.output().picks().get(input.index()));
      case ROLLUP -> of(plan.output().rollups().get(input.index()));
    };
  }

  @Nullable FieldType ofField(int source, String field) {
    FieldType told = schemas.get(source).typeOf(field);
    ValueType declared = plan.sources().get(source).shaping().types().get(field);
    return told == null && declared != null ? declared.kind() : told;
  }

  /** The type of a field in all the sources that have it. */
  @Nullable FieldType ofMerged(String field) {
    List<@Nullable FieldType> types = new ArrayList<>();
    for (int source = 0; source < schemas.size(); source++) {
      if (mayHave(source, field)) {
        types.add(ofField(source, field));
      }
    }
    return FieldType.ofAll(types);
  }

  private @Nullable FieldType of(OutputPlan.Rollup rollup) {
    return rollup.kind().type == null ? of(rollup.input()) : rollup.kind().type;
  }

  private @Nullable FieldType of(Calculation calculation) {
    return calculation.type() != null
        ? calculation.type().kind()
        : calculation.formula().resultType(name -> of(calculation.inputs().get(name)));
  }

  private @Nullable FieldType of(FieldRef field) {
    List<@Nullable FieldType> types = new ArrayList<>();
    for (Slot slot : field.slots()) {
      String name = plan.sources().get(slot.source()).fields().get(slot.position());
      if (mayHave(slot.source(), name)) {
        types.add(ofField(slot.source(), name));
      }
    }
    return FieldType.ofAll(types);
  }

  private boolean mayHave(int source, String field) {
    List<String> names = schemas.get(source).names();
    return names.isEmpty() || new FieldNames(names).has(field);
  }
}
