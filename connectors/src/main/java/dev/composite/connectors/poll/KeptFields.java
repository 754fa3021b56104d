package dev.composite.connectors.poll;

import dev.composite.config.value.FieldNames;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueJson;
import dev.composite.connectors.record.RawRecord;
import dev.composite.store.KeptRecords;
import java.util.ArrayList;
import java.util.List;

/** A record's fields as the store keeps them: a JSON array of each name and then its value. */
final class KeptFields {
  private FieldNames lastFields = new FieldNames(List.of());

  static KeptRecords.Kept keep(String key, RawRecord record) {
    List<Value> pairs = new ArrayList<>();
    for (int position = 0; position < record.fields().names().size(); position++) {
      pairs.add(Value.of(record.fields().names().get(position)));
      pairs.add(position < record.values().size() ? record.values().get(position) : Value.EMPTY);
    }
    String fields = record.problem() == null ? ValueJson.array(pairs) : null;
    return new KeptRecords.Kept(key, record.place().get(), fields, record.problem(), false);
  }

  RawRecord restore(KeptRecords.Kept record) {
    List<Value> pairs = record.fields() == null ? List.of() : ValueJson.parseArray(record.fields());
    List<String> names = new ArrayList<>();
    List<Value> values = new ArrayList<>();
    for (int position = 0; position < pairs.size(); position += 2) {
      names.add(pairs.get(position).text());
      values.add(pairs.get(position + 1));
    }
    if (!names.equals(lastFields.names())) {
      lastFields = new FieldNames(names);
    }
    return new RawRecord(record::place, lastFields, values, record.problem());
  }
}
