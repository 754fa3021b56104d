package dev.composite.connectors.record;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.composite.config.value.Value;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Set;

/** What Debezium sends in place of a large value that an update has left alone. */
public final class Unavailable {
  private static final String TEXT = "__debezium_unavailable_value";
  public static final Value VALUE = Value.of(TEXT);

  static final String CAUSE =
      "Debezium left its value out, and no earlier event of this key had it; give the table REPLICA"
          + " IDENTITY FULL";

  /** As text, as bytes, and as an array of text. */
  private static final Set<Value> SPELLINGS =
      Set.of(
          VALUE,
          Value.of(Base64.getEncoder().encodeToString(TEXT.getBytes(UTF_8))),
          Value.of("[\"" + TEXT + "\"]"));

  private Unavailable() {}

  public static boolean isSpelt(Value value) {
    return SPELLINGS.contains(value);
  }

  public static boolean isIn(RawRecord record) {
    return record.values().contains(VALUE);
  }

  /** The record, with what it lacks taken from an earlier version of its row. */
  public static RawRecord filledFrom(RawRecord earlier, RawRecord record) {
    List<Value> values = new ArrayList<>(record.values());
    for (int position = 0; position < values.size(); position++) {
      String field = record.fields().names().get(position);
      if (values.get(position).equals(VALUE) && earlier.fields().has(field)) {
        values.set(position, earlier.value(field));
      }
    }
    return new RawRecord(record.place(), record.fields(), values, null);
  }
}
