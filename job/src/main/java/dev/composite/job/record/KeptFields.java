package dev.composite.job.record;

import dev.composite.config.value.FieldNames;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueJson;
import dev.composite.spi.RawRecord;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;

/**
 * A record's fields as they are kept: a JSON array of each name and then its value. A field that
 * has failed is {@code false}, its name, and then the cause.
 */
public final class KeptFields {
  private static final Value FAILED = Value.FALSE;

  private FieldNames lastFields = FieldNames.NONE;

  public static String write(RawRecord record) {
    List<Value> pairs = new ArrayList<>();
    for (int position = 0; position < record.fields().names().size(); position++) {
      Value name = Value.of(record.fields().names().get(position));
      Value value = record.valueAt(position);
      if (value instanceof Value.Failure failure) {
        Collections.addAll(pairs, FAILED, name, Value.of(failure.cause()));
      } else {
        Collections.addAll(pairs, name, value);
      }
    }
    return ValueJson.array(pairs);
  }

  public RawRecord read(String fields, Supplier<String> place) {
    List<String> names = new ArrayList<>();
    List<Value> values = new ArrayList<>();
    for (Iterator<Value> items = ValueJson.parseArray(fields).iterator(); items.hasNext(); ) {
      Value first = items.next();
      boolean failed = first.equals(FAILED);
      names.add((failed ? items.next() : first).text());
      values.add(failed ? new Value.Failure(items.next().text()) : items.next());
    }
    lastFields = lastFields.reusedFor(names);
    return new RawRecord(place, lastFields, values, null);
  }
}
