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
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
  private FieldNames opened = new FieldNames(List.of());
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
    values.addAll(
        Collections.nCopies(
            Math.max(0, record.fields().names().size() - values.size()), Value.EMPTY));
    Map<String, RawRecord> parsed = new HashMap<>();
    for (Reach reach : reaches) {
      Value column = values.get(reach.column());
      try {
        boolean isUnknown = column instanceof Value.Failure || column.equals(Unavailable.VALUE);
        values.add(
            isUnknown
                ? column
                : parsed
                    .computeIfAbsent(reach.prefix(), prefix -> parse(prefix, column, record))
                    .value(reach.field()));
      } catch (ValueException pastALimit) {
        values.add(new Value.Failure(pastALimit.reason()));
      }
    }
    return new RawRecord(record.place(), fields, values, null);
  }

  private static RawRecord parse(String prefix, Value column, RawRecord record) {
    Map<String, Value> inside = JsonFlattener.fieldsOf(prefix, column.text());
    return new RawRecord(
        record.place(),
        new FieldNames(List.copyOf(inside.keySet())),
        List.copyOf(inside.values()),
        null);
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
