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
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/**
 * A file's columns as fields. Those of a struct get dotted names, and a list or a map is JSON text.
 */
final class ColumnSelection {
  private final Predicate<String> isNeeded;
  private final List<String> names = new ArrayList<>();
  private final Map<String, FieldType> types = new HashMap<>();

  /** For each column of the projection that is a field, its position among all the fields. */
  private final List<Integer> positions = new ArrayList<>();

  private final FieldNames fields;
  private final MessageType projection;

  ColumnSelection(MessageType schema, Predicate<String> isNeeded) {
    this.isNeeded = isNeeded;
    projection = new MessageType(schema.getName(), project(schema, ""));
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

  RecordReader<Group> rowsOf(PageReadStore rowGroup) {
    GroupRecordConverter rows = new GroupRecordConverter(projection);
    return new ColumnIOFactory().getColumnIO(projection).getRecordReader(rowGroup, rows);
  }

  /** Of a row of the projection. A field that is not needed is empty. */
  List<Value> valuesOf(Group row, ParquetValues reader) {
    Value[] values = new Value[names.size()];
    Arrays.fill(values, Value.EMPTY);
    fill(values, positions.iterator(), projection, row, reader);
    return Arrays.asList(values);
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
          positions.add(names.size());
        }
        names.add(name);
        if (column.isPrimitive() && !column.isRepetition(Type.Repetition.REPEATED)) {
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
}
