package dev.composite.spi.connect;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.composite.config.value.Value;
import dev.composite.spi.RawRecord;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What Debezium sends in place of a large value that an update has left alone. */
public final class Unavailable {
  private static final String TEXT = "__debezium_unavailable_value";
  public static final Value VALUE = Value.of(TEXT);

  public static final String CAUSE =
      "Debezium left its value out, and no earlier event of this key had it; give the table REPLICA"
          + " IDENTITY FULL";

  private static final byte[] BYTES = TEXT.getBytes(UTF_8);

  /** Texts, bytes and UUIDs, alone or in an array; an array of integers or dates; and an hstore. */
  private static final Set<Value> SPELLINGS =
      Stream.concat(
              Stream.of(
                      TEXT,
                      Base64.getEncoder().encodeToString(BYTES),
                      HexFormat.of().formatHex(BYTES),
                      UUID.nameUUIDFromBytes(BYTES).toString())
                  .flatMap(text -> Stream.of(text, "[\"" + text + "\"]")),
              Stream.of(
                  Arrays.toString(BYTES).replace(" ", ""), "{\"" + TEXT + "\":\"" + TEXT + "\"}"))
          .map(Value::of)
          .collect(Collectors.toUnmodifiableSet());

  private Unavailable() {}

  public static boolean isSpelt(Value value) {
    return SPELLINGS.contains(value);
  }

  public static boolean isIn(RawRecord record) {
    return record.values().contains(VALUE);
  }

  /** The record, with what it lacks taken from an earlier version of its row. */
  public static RawRecord filledFrom(RawRecord earlier, RawRecord record) {
    Map<String, Value> filled = new LinkedHashMap<>();
    for (String field : record.fields().names()) {
      Value value = record.value(field);
      List<String> parts = value.equals(VALUE) ? partsOf(field, earlier) : List.of();
      if (parts.isEmpty()) {
        filled.put(field, value);
      }
      parts.forEach(part -> filled.put(part, earlier.value(part)));
    }
    return RawRecord.of(record.place(), filled);
  }

  /** The field itself, or the entries of a map, which are fields of their own. */
  private static List<String> partsOf(String field, RawRecord row) {
    return row.fields().names().stream()
        .filter(name -> name.equals(field) || name.startsWith(field + "."))
        .filter(name -> !isSpelt(row.value(name)))
        .toList();
  }
}
