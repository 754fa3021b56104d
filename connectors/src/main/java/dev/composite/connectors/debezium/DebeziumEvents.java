package dev.composite.connectors.debezium;

import dev.composite.config.value.Texts;
import dev.composite.config.value.ValueException;
import dev.composite.connectors.record.RawRecord;
import dev.composite.connectors.record.RecordShaper;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Turns events, read as flat JSON records, into changes to rows. They may have the schema wrapper
 * or not.
 */
public final class DebeziumEvents {
  private static final String PAYLOAD = "payload.";
  private static final int SCHEMAS_KEPT = 16;

  private final RecordShaper shaper;
  private final ZoneId zone;
  private final Map<String, StructSchema> schemas = new HashMap<>();
  private StructSchema declared = StructSchema.NONE;

  /** The shaper is told the fields' types, where a schema gives them. */
  public DebeziumEvents(RecordShaper shaper, ZoneId zone) {
    this.shaper = shaper;
    this.zone = zone;
  }

  public RowChange decode(RawRecord event) {
    String problem = event.problem();
    if (problem != null) {
      return problem.equals(RawRecord.NULL)
          ? RowChange.TOMBSTONE
          : RowChange.bad(event.place(), problem);
    }
    if (event.fields().has("payload") && event.value("payload").isEmpty()) {
      return RowChange.TOMBSTONE;
    }
    String prefix = event.fields().has(PAYLOAD + "op") ? PAYLOAD : "";
    try {
      return decode(event, prefix, event.value(prefix + "op").text());
    } catch (ValueException undecodable) {
      return RowChange.bad(event.place(), undecodable.reason());
    }
  }

  /** The fields of a message's key. One that cannot be decoded comes back as a bad record. */
  public RawRecord decodeKey(RawRecord key) {
    boolean wrapped =
        key.fields().names().stream()
            .allMatch(name -> name.startsWith(PAYLOAD) || name.matches("schema(\\..*)?"));
    try {
      return wrapped && key.problem() == null ? schemaOf(key).read(key, PAYLOAD, zone) : key;
    } catch (ValueException undecodable) {
      return RawRecord.bad(key.place(), undecodable.reason());
    }
  }

  private RowChange decode(RawRecord event, String prefix, String operation) {
    return switch (operation) {
      case "r", "c", "u" -> {
        RawRecord after = image(event, prefix, "after");
        yield after == null
            ? RowChange.bad(event.place(), "it has op `" + operation + "` and no `after`")
            : new RowChange(image(event, prefix, "before"), after, RowChange.Kind.UPSERT);
      }
      case "d" -> new RowChange(image(event, prefix, "before"), null, RowChange.Kind.DELETE);
      case "m" -> RowChange.IGNORED;
      case "t" ->
          RowChange.bad(
              event.place(),
              "it is a truncate (op `t`), which is not applied, so the rows stay; delete rows"
                  + " instead, or read a new snapshot from a new topic or file");
      case "" ->
          RowChange.bad(
              event.place(),
              "it has no `op`, so it is no Debezium event; for plain rows, remove `format:"
                  + " debezium`");
      default ->
          RowChange.bad(
              event.place(), "its op " + Texts.quote(operation) + " is none of Debezium's");
    };
  }

  private @Nullable RawRecord image(RawRecord event, String prefix, String name) {
    StructSchema schema = schemaOf(event).struct(name);
    RawRecord image = schema.read(event, prefix + name + ".", zone);
    if (image.values().isEmpty()) {
      return null;
    }
    if (name.equals("after") && !schema.isSameAs(declared)) {
      declared = schema;
      shaper.declare(image.fields(), schema.types());
    }
    return image;
  }

  /** Arrays stay text in a flat record, so the schema's list of fields is its own cache key. */
  private StructSchema schemaOf(RawRecord record) {
    String fields = record.value("schema.fields").text();
    if (schemas.size() > SCHEMAS_KEPT) {
      schemas.clear();
    }
    return fields.isEmpty()
        ? StructSchema.NONE
        : schemas.computeIfAbsent(fields, StructSchema::parse);
  }
}
