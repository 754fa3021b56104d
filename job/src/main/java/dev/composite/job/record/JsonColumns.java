package dev.composite.job.record;

import dev.composite.config.plan.Origin;
import dev.composite.config.plan.Shaping;
import dev.composite.config.plan.SourcePlan;
import dev.composite.config.value.FieldNames;
import dev.composite.config.value.JsonFlattener;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueException;
import dev.composite.spi.FileSource;
import dev.composite.spi.RawRecord;
import dev.composite.spi.connect.Unavailable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives records the fields that dotted names reach in their JSON columns. A JSON file or message
 * has such fields already, so this is for tables and change events.
 */
final class JsonColumns {
  /**
   * A field to add: the position of the column that holds it, and the name that it is read under.
   */
  private record Reach(String field, int column, String prefix) {}

  private final Shaping shaping;
  private final List<String> dotted;
  private @Nullable FieldNames lastFields;
  private FieldNames opened = FieldNames.NONE;
  private List<Reach> reaches = List.of();

  JsonColumns(SourcePlan source) {
    shaping = source.shaping();
    Origin origin = source.origin();
    boolean hasColumns =
        origin.reading().debezium() || !(origin instanceof FileSource || origin.isStream());
    Stream<String> named =
        Stream.of(shaping.renames().keySet(), source.fieldsInUse(), shaping.types().keySet())
            .flatMap(Collection::stream)
            .filter(field -> !shaping.expandsTo(field));
    dotted =
        Stream.concat(named, shaping.arrays().stream())
            .filter(field -> hasColumns && field.contains("."))
            .distinct()
            .toList();
  }

  FieldNames open(FieldNames fields) {
    if (dotted.isEmpty()) {
      return fields;
    }
    if (lastFields == null || !lastFields.names().equals(fields.names())) {
      lastFields = fields;
      FieldBinding renamed = new FieldBinding(fields, shaping);
      reaches =
          dotted.stream()
              .filter(field -> !fields.has(field) && !renamed.isSupplied(field))
              .flatMap(field -> reach(field, fields, renamed).stream())
              .toList();
      opened =
          new FieldNames(
              Stream.concat(fields.names().stream(), reaches.stream().map(Reach::field)).toList());
    }
    return opened;
  }

  RawRecord open(RawRecord record) {
    FieldNames fields = open(record.fields());
    if (reaches.isEmpty() || record.problem() != null) {
      return record;
    }
    List<Value> values = new ArrayList<>(record.values());
    while (values.size() < record.fields().names().size()) {
      values.add(Value.EMPTY);
    }
    Map<String, RawRecord> parsed = new HashMap<>();
    reaches.forEach(reach -> values.add(read(reach, record, parsed)));
    return new RawRecord(record.place(), fields, values, null);
  }

  private static Value read(Reach reach, RawRecord record, Map<String, RawRecord> parsed) {
    Value column = record.valueAt(reach.column());
    if (column instanceof Value.Failure || column.equals(Unavailable.VALUE)) {
      return column;
    }
    Function<String, RawRecord> parse =
        prefix -> RawRecord.of(record.place(), JsonFlattener.fieldsOf(prefix, column.text()));
    try {
      return parsed.computeIfAbsent(reach.prefix(), parse).value(reach.field());
    } catch (ValueException pastALimit) {
      return new Value.Failure(pastALimit.reason());
    }
  }

  private static Optional<Reach> reach(String field, FieldNames fields, FieldBinding renamed) {
    for (int dot = field.lastIndexOf('.'); dot > 0; dot = field.lastIndexOf('.', dot - 1)) {
      String prefix = field.substring(0, dot);
      int column = renamed.isSupplied(prefix) ? renamed.position(prefix) : fields.find(prefix);
      if (column != FieldNames.ABSENT) {
        return Optional.of(new Reach(field, column, prefix));
      }
    }
    return Optional.empty();
  }
}
