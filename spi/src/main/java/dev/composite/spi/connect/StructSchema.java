package dev.composite.spi.connect;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.composite.config.value.FieldType;
import dev.composite.config.value.Json;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueException;
import dev.composite.spi.RawRecord;
import java.io.UncheckedIOException;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The part of a Kafka Connect schema that describes one struct. */
public final class StructSchema {
  public static final StructSchema NONE = new StructSchema(MissingNode.getInstance());

  /** Nested fields too, by their dotted names. */
  private final Map<String, EncodedField> fields = new HashMap<>();

  private final Map<String, StructSchema> structs = new HashMap<>();
  private final JsonNode source;

  private StructSchema(JsonNode list) {
    source = list;
    for (JsonNode field : list) {
      String name = field.path("field").asText();
      fields.put(name, new EncodedField(field));
      if (field.has("fields")) {
        StructSchema struct = new StructSchema(field.get("fields"));
        structs.put(name, struct);
        struct.fields.forEach((inner, encoded) -> fields.put(name + "." + inner, encoded));
      }
    }
  }

  static StructSchema parse(String list) {
    try {
      return new StructSchema(Json.read(list, JsonNode.class));
    } catch (UncheckedIOException broken) {
      throw new ValueException("its `schema` is not a Kafka Connect schema");
    }
  }

  public StructSchema struct(String name) {
    return structs.getOrDefault(name, NONE);
  }

  public boolean isSameAs(StructSchema other) {
    return source.equals(other.source);
  }

  /** Empty if it has none. */
  public Value defaultOf(String name, ZoneId zone) {
    EncodedField field = fields.get(name);
    return field == null ? Value.EMPTY : decode(name, field.defaultValue(), zone);
  }

  public Map<String, FieldType> types() {
    Map<String, FieldType> types = new HashMap<>();
    fields.forEach((name, field) -> types.put(name, field.type()));
    return types;
  }

  /** The fields of a flat record that have a prefix, decoded, and without the prefix. */
  public RawRecord read(RawRecord record, String prefix, ZoneId zone) {
    Map<String, Value> values = new LinkedHashMap<>();
    List<String> flatNames = record.fields().names();
    for (int position = 0; position < flatNames.size(); position++) {
      if (flatNames.get(position).startsWith(prefix)) {
        String name = flatNames.get(position).substring(prefix.length());
        String outer = name.substring(0, Math.max(0, name.lastIndexOf('.')));
        EncodedField decimal = fields.get(outer);
        if (decimal != null && decimal.hasVariableScale()) {
          Value unscaled = record.value(prefix + outer + ".value");
          values.put(outer, decimal.decimal(unscaled, record.value(prefix + outer + ".scale")));
        } else if (name.equals(outer + "." + Unavailable.VALUE.text())) {
          values.put(outer, Unavailable.VALUE); // The one entry of a map that was left out.
        } else {
          values.put(name, decode(name, record.values().get(position), zone));
        }
      }
    }
    return RawRecord.of(record.place(), values);
  }

  private Value decode(String name, Value value, ZoneId zone) {
    if (Unavailable.isSpelt(value)) {
      return Unavailable.VALUE;
    }
    EncodedField field = fields.get(name);
    return field == null || value.isEmpty() ? value : field.decode(value, zone);
  }
}
