package dev.composite.connectors.parquet;

import static java.util.Objects.requireNonNull;

import dev.composite.config.value.FieldNames;
import dev.composite.config.value.FieldType;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueTree;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/**
 * A file's columns as fields. Those of a struct get dotted names, and a list or a map is JSON text.
 */
final class ColumnSelection {
  private final Predicate<String> isNeeded;
  private final List<String> names = new ArrayList<>();
  private final Map<String, FieldType> types = new HashMap<>();

  /** The needed columns that are not nested, by their positions among all the fields. */
  private final Map<Integer, PrimitiveType> flat = new LinkedHashMap<>();

  /** For each of the other columns that is a field, its position. */
  private final List<Integer> positions = new ArrayList<>();

  private final FieldNames fields;
  private final MessageType projection;
  private final MessageType nested;

  ColumnSelection(MessageType schema, Predicate<String> isNeeded) {
    this.isNeeded = isNeeded;
    projection = new MessageType(schema.getName(), project(schema, ""));
    nested =
        new MessageType(
            schema.getName(),
            projection.getFields().stream().filter(column -> !holdsOneValue(column)).toList());
    fields = new FieldNames(names);
  }

  FieldNames names() {
    return fields;
  }

  Map<String, FieldType> types() {
    return types;
  }

  MessageType projection() {
    return projection;
  }

  Map<Integer, PrimitiveType> flat() {
    return flat;
  }

  /** The projection without its flat columns. */
  MessageType nested() {
    return nested;
  }

  /** Every field of a row, from a record of the nested columns. The others are empty. */
  Value[] valuesOf(@Nullable Group record, ParquetValues reader) {
    Value[] values = new Value[names.size()];
    Arrays.fill(values, Value.EMPTY);
    if (record != null) {
      fill(values, positions.iterator(), nested, record, reader);
    }
    return values;
  }

  private List<Type> project(GroupType struct, String prefix) {
    List<Type> kept = new ArrayList<>();
    for (Type column : struct.getFields()) {
      String name = prefix + column.getName();
      if (isStruct(column)) {
        List<Type> inner = project(column.asGroupType(), name + ".");
        if (!inner.isEmpty()) {
          kept.add(column.asGroupType().withNewFields(inner));
        }
      } else {
        if (isNeeded.test(name)) {
          kept.add(column);
          if (prefix.isEmpty() && holdsOneValue(column)) {
            flat.put(names.size(), column.asPrimitiveType());
          } else {
            positions.add(names.size());
          }
        }
        names.add(name);
        if (holdsOneValue(column)) {
          ParquetValues.typeOf(column.asPrimitiveType()).ifPresent(type -> types.put(name, type));
        }
      }
    }
    return kept;
  }

  private void fill(
      Value[] values,
      Iterator<Integer> next,
      GroupType struct,
      @Nullable Group group,
      ParquetValues reader) {
    for (int column = 0; column < struct.getFieldCount(); column++) {
      Type type = struct.getType(column);
      if (isStruct(type)) {
        boolean isNull = group == null || group.getFieldRepetitionCount(column) == 0;
        Group inner = isNull ? null : requireNonNull(group).getGroup(column, 0);
        fill(values, next, type.asGroupType(), inner, reader);
      } else {
        values[next.next()] =
            group == null ? Value.EMPTY : ValueTree.cell(reader.field(group, column));
      }
    }
  }

  private static boolean isStruct(Type type) {
    return !type.isPrimitive()
        && type.getLogicalTypeAnnotation() == null
        && !type.isRepetition(Type.Repetition.REPEATED);
  }

  private static boolean holdsOneValue(Type type) {
    return type.isPrimitive() && !type.isRepetition(Type.Repetition.REPEATED);
  }
}
