package dev.composite.connectors.record;

import dev.composite.config.value.FieldNames;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueJson;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** A record's fields as they are kept: a JSON array of each name and then its value. */
public final class KeptFields {
  private FieldNames lastFields = new FieldNames(List.of());

  public static String write(RawRecord record) {
    List<Value> pairs = new ArrayList<>();
    for (int position = 0; position < record.fields().names().size(); position++) {
      pairs.add(Value.of(record.fields().names().get(position)));
      pairs.add(position < record.values().size() ? record.values().get(position) : Value.EMPTY);
    }
    return ValueJson.array(pairs);
  }

  public RawRecord read(String fields, Supplier<String> place) {
    List<Value> pairs = ValueJson.parseArray(fields);
    List<String> names = new ArrayList<>();
    List<Value> values = new ArrayList<>();
    for (int position = 0; position < pairs.size(); position += 2) {
      names.add(pairs.get(position).text());
      values.add(pairs.get(position + 1));
    }
    if (!names.equals(lastFields.names())) {
      lastFields = new FieldNames(names);
    }
    return new RawRecord(place, lastFields, values, null);
  }
}
