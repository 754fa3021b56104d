package dev.composite.spi;

import dev.composite.config.value.FieldNames;
import dev.composite.config.value.JsonFlattener;
import dev.composite.config.value.Limits;
import dev.composite.config.value.Value;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A record as its source has it, or the reason why it cannot be read.
 *
 * @param place such as "orders.csv line 7", for messages
 * @param fields the same object for all records that have the same, which is faster
 * @param problem null for a record that was read
 */
public record RawRecord(
    Supplier<String> place, FieldNames fields, List<Value> values, @Nullable String problem) {
  /** The problem of a JSON null, which a changelog takes for a tombstone. */
  public static final String NULL = JsonFlattener.NULL;

  /** Its fields are in the map's order. */
  public static RawRecord of(Supplier<String> place, Map<String, Value> fields) {
    FieldNames names = new FieldNames(List.copyOf(fields.keySet()));
    return new RawRecord(place, names, List.copyOf(fields.values()), null);
  }

  public static RawRecord bad(Supplier<String> place, String problem) {
    return new RawRecord(place, FieldNames.NONE, List.of(), problem);
  }

  /** A record of a database's row, which is a bad one if its texts are past the limit. */
  public static RawRecord ofRow(Supplier<String> place, FieldNames fields, List<Value> values) {
    long characters = 0;
    for (Value value : values) {
      characters += value instanceof Value.Text text ? text.text().length() : 0;
    }
    return characters > Limits.RECORD_CHARACTERS
        ? bad(place, "it is past the limit of 16 MB for a record")
        : new RawRecord(place, fields, values, null);
  }

  /** Empty if the record has no such field. */
  public Value value(String field) {
    return valueAt(fields.find(field));
  }

  /** Empty for {@link FieldNames#ABSENT}, and past the end of a short record. */
  public Value valueAt(int position) {
    return position == FieldNames.ABSENT || position >= values.size()
        ? Value.EMPTY
        : values.get(position);
  }
}
