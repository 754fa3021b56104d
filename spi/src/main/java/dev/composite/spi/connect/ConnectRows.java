package dev.composite.spi.connect;

import dev.composite.config.value.ValueException;
import dev.composite.spi.RawRecord;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Opens the {@code schema} and {@code payload} that Kafka Connect's JSON wraps around a row. */
public final class ConnectRows {
  public static final String PAYLOAD = "payload";
  private static final String SCHEMA = "schema";
  private static final int SCHEMAS_KEPT = 16;

  private final ZoneId zone;
  private final Map<String, StructSchema> schemas = new HashMap<>();

  /** The zone is that of timestamps that have none. */
  public ConnectRows(ZoneId zone) {
    this.zone = zone;
  }

  /** A definition that names such a field, as {@code payload.id}, reads the wrapper as it is. */
  public static boolean isInWrapper(String field) {
    return field.contains(".") && isOfWrapper(field);
  }

  /**
   * The decoded row, in which a value that cannot be decoded is a failure. Any other record comes
   * back itself.
   */
  public RawRecord open(RawRecord record) {
    if (!isWrapper(record)) {
      return record;
    }
    if (record.fields().has(PAYLOAD)) {
      return record.value(PAYLOAD).isEmpty()
          ? RawRecord.bad(record.place(), RawRecord.NULL)
          : record;
    }
    try {
      return schemaOf(record).read(record, PAYLOAD + ".", zone);
    } catch (ValueException noSchema) {
      return RawRecord.bad(record.place(), noSchema.reason());
    }
  }

  /** Arrays stay text in a flat record, so the schema's list of fields is its own cache key. */
  public StructSchema schemaOf(RawRecord record) {
    String fields = record.value("schema.fields").text();
    if (schemas.size() > SCHEMAS_KEPT) {
      schemas.clear();
    }
    return fields.isEmpty()
        ? StructSchema.NONE
        : schemas.computeIfAbsent(fields, StructSchema::parse);
  }

  /** The converter writes a null schema for data that has none. */
  private static boolean isWrapper(RawRecord record) {
    List<String> names = record.fields().names();
    return names.size() > 1
        && names.stream().allMatch(ConnectRows::isOfWrapper)
        && names.stream().anyMatch(name -> isWithin(PAYLOAD, name))
        && (record.value("schema.type").text().equals("struct")
            || (names.contains(SCHEMA) && record.value(SCHEMA).isEmpty()));
  }

  private static boolean isOfWrapper(String name) {
    return isWithin(PAYLOAD, name) || isWithin(SCHEMA, name);
  }

  private static boolean isWithin(String outer, String name) {
    return name.regionMatches(true, 0, outer, 0, outer.length())
        && (name.length() == outer.length() || name.charAt(outer.length()) == '.');
  }
}
