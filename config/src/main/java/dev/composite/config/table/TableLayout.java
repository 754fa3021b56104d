package dev.composite.config.table;

import dev.composite.config.value.FieldNames;
import dev.composite.config.value.FieldType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A table's columns, and the sources that feed each. */
public record TableLayout(List<String> aliases, List<Column> columns) {
  public static final TableLayout NONE = new TableLayout(List.of(), List.of());

  /** The type is null where neither the definition nor a source tells it. */
  public record Column(String name, List<ColumnFeed> feeds, @Nullable FieldType type) {}

  /** Sources that may feed a column, one bit each, and the rule for which do in a given row. */
  public record ColumnFeed(Rule rule, long sources) {
    public enum Rule {
      ALL,
      FIRST_IN_WINNER,
      ALL_IN_ROW
    }

    long resolve(TableRow row) {
      return switch (rule) {
        case ALL -> sources;
        case FIRST_IN_WINNER -> Long.lowestOneBit(sources & row.winnerSources());
        case ALL_IN_ROW -> sources & row.allSources();
      };
    }
  }

  public List<String> names() {
    return columns.stream().map(Column::name).toList();
  }

  /** The types of the columns that have one. */
  public Map<String, FieldType> types() {
    return columns.stream()
        .filter(column -> column.type() != null)
        .collect(Collectors.toMap(Column::name, Column::type, (first, last) -> last));
  }

  /** Merges sources' fields by name. A field keeps the spelling of the first source that has it. */
  public static List<String> mergeFields(List<List<String>> fieldsOfSources) {
    List<String> merged = new ArrayList<>();
    for (List<String> fields : fieldsOfSources) {
      FieldNames earlier = new FieldNames(merged);
      Set<String> own = Set.copyOf(fields);
      for (String field : fields) {
        int position = earlier.find(field);
        boolean takenByAnother =
            position != FieldNames.ABSENT
                && !merged.get(position).equals(field)
                && own.contains(merged.get(position));
        if (position == FieldNames.ABSENT || takenByAnother) {
          merged.add(field);
        }
      }
    }
    return merged;
  }
}
