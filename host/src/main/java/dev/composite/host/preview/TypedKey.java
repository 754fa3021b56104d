package dev.composite.host.preview;

import dev.composite.config.value.Readings;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueException;
import dev.composite.config.value.ValueJson;
import dev.composite.store.Store;
import dev.composite.store.rows.PublishedRows;
import dev.composite.store.rows.PublishedRows.PublishedRow;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a key's numbers and dates as people type them, when no row has the key as it is typed. */
final class TypedKey {
  private TypedKey() {}

  /**
   * The values as a key would spell them. Where the table's own keys are other text, they stay. One
   * that has two readings is a {@link ValueException}.
   */
  static List<String> plainly(List<String> values, @Nullable Store store, String id) {
    List<Value> model = store == null ? List.of() : anyKey(store, id);
    return IntStream.range(0, values.size())
        .mapToObj(
            part ->
                part < model.size() && !isPlain(model.get(part))
                    ? values.get(part)
                    : plainly(values.get(part)))
        .toList();
  }

  /** The values of each row's key. One that is a hash has none, and is left out. */
  static Stream<List<Value>> keysOf(Stream<PublishedRow> rows) {
    return rows.map(PublishedRow::key)
        .filter(key -> key.startsWith("["))
        .map(ValueJson::parseArray);
  }

  private static String plainly(String typed) {
    Readings readings = Readings.of(Value.of(typed));
    Value meaning = readings.certain();
    if (meaning == null && readings.hasTwo()) {
      throw readings.askWhich(typed);
    }
    // Leading zeros make a code, which is not the same as its number.
    return meaning == null || typed.matches("0\\d+") ? typed : meaning.text();
  }

  /** A key's text may be folded, as in 2026-01-31t09:30:00z. */
  private static boolean isPlain(Value part) {
    return part.isEmpty() || Readings.of(Value.of(part.text().toUpperCase(Locale.ROOT))).isPlain();
  }

  private static List<Value> anyKey(Store store, String id) {
    return PublishedRows.read(
        store, id, (columns, count, rows) -> keysOf(rows).findFirst().orElse(List.of()));
  }
}
