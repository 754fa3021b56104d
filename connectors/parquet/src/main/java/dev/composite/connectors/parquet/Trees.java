package dev.composite.connectors.parquet;

import dev.composite.config.value.ValueTree;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.Type;

/** Parquet's lists, maps and structs, down to their cells. */
record Trees(ParquetValues cells) {
  ValueTree field(Group group, int column) {
    int count = group.getFieldRepetitionCount(column);
    if (group.getType().getType(column).isRepetition(Type.Repetition.REPEATED)) {
      return new ValueTree.Items(
          IntStream.range(0, count).mapToObj(index -> item(group, column, index)).toList());
    }
    return count == 0 ? ValueTree.EMPTY : item(group, column, 0);
  }

  private ValueTree item(Group outer, int column, int index) {
    Type type = outer.getType().getType(column);
    if (type.isPrimitive()) {
      return new ValueTree.Leaf(cells.read(outer, column, index));
    }
    Group group = outer.getGroup(column, index);
    if (type.getLogicalTypeAnnotation()
        instanceof LogicalTypeAnnotation.ListLogicalTypeAnnotation) {
      return list(group);
    }
    Map<String, ValueTree> entries = new LinkedHashMap<>();
    if (isMap(type)) {
      entriesOf(group)
          .forEach(entry -> entries.put(ValueTree.cell(field(entry, 0)).text(), valueOf(entry)));
    } else {
      for (int inner = 0; inner < group.getType().getFieldCount(); inner++) {
        entries.put(group.getType().getFieldName(inner), field(group, inner));
      }
    }
    return new ValueTree.Fields(entries);
  }

  /** Old writers repeat the element itself, and newer ones a group around it. */
  private ValueTree list(Group list) {
    Type repeated = list.getType().getType(0);
    boolean isBare =
        repeated.isPrimitive()
            || repeated.asGroupType().getFieldCount() > 1
            || repeated.asGroupType().getType(0).isRepetition(Type.Repetition.REPEATED)
            || repeated.getName().equals("array")
            || repeated.getName().endsWith("_tuple");
    return isBare
        ? field(list, 0)
        : new ValueTree.Items(entriesOf(list).map(entry -> field(entry, 0)).toList());
  }

  /** A map may have only keys. */
  private ValueTree valueOf(Group entry) {
    return entry.getType().getFieldCount() > 1 ? field(entry, 1) : ValueTree.EMPTY;
  }

  /** Old writers put the annotation of a map's entries on the map. */
  private static boolean isMap(Type type) {
    LogicalTypeAnnotation logical = type.getLogicalTypeAnnotation();
    return logical instanceof LogicalTypeAnnotation.MapLogicalTypeAnnotation
        || logical instanceof LogicalTypeAnnotation.MapKeyValueTypeAnnotation;
  }

  private static Stream<Group> entriesOf(Group group) {
    return IntStream.range(0, group.getFieldRepetitionCount(0))
        .mapToObj(index -> group.getGroup(0, index));
  }
}
