package dev.composite.job.debezium;

import dev.composite.config.plan.Shaping;
import dev.composite.config.plan.SourcePlan;
import dev.composite.config.value.Texts;
import dev.composite.config.value.ValueException;
import dev.composite.job.record.RecordShaper;
import dev.composite.spi.RawRecord;
import dev.composite.spi.connect.ConnectRows;
import dev.composite.spi.connect.StructSchema;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * Turns events, read as flat JSON records, into changes to rows. They may have the schema wrapper
 * or not, and may have been flattened to rows.
 */
public final class DebeziumEvents {
  private static final String PAYLOAD = ConnectRows.PAYLOAD + ".";
  private static final Pattern WRAPPER = Pattern.compile("(?s)payload\\..*|schema(\\..*)?");
  private static final String DELETED = "__deleted";

  private final RecordShaper shaper;
  private final ZoneId zone;
  private final ConnectRows wrappers;
  private final Function<RawRecord, Optional<String>> keyOf;
  private final List<String> keyFields;
  private StructSchema declared = StructSchema.NONE;

  /** The shaper is told the fields' types, where a schema gives them. */
  public DebeziumEvents(RecordShaper shaper, Shaping shaping, ZoneId zone) {
    this.shaper = shaper;
    this.zone = zone;
    wrappers = new ConnectRows(zone);
    keyOf = shaping.key().isEmpty() ? row -> Optional.empty() : shaper::keyOf;
    keyFields = NamedFields.ofKey(shaping);
  }

  /** Whether a row is what flattening makes of a delete. */
  public static boolean isDeleted(RawRecord row) {
    return row.fields().names().contains(DELETED) && row.value(DELETED).text().equals("true");
  }

  /** A definition of plain rows that names the flag has its own use for deleted ones. */
  public static boolean readsDeletedFlag(SourcePlan source) {
    return NamedFields.of(source).anyMatch(DELETED::equalsIgnoreCase);
  }

  public RowChange decode(RawRecord event) {
    String problem = event.problem();
    if (problem != null) {
      return problem.equals(RawRecord.NULL)
          ? RowChange.TOMBSTONE
          : RowChange.bad(event.place(), problem);
    }
    try {
      if (event.fields().has(DELETED) || event.fields().has(PAYLOAD + DELETED)) {
        return flattened(event, event.fields().has(DELETED) ? "" : PAYLOAD);
      }
      if (event.fields().has("payload") && event.value("payload").isEmpty()) {
        return RowChange.TOMBSTONE;
      }
      return enveloped(event, event.fields().has(PAYLOAD + "op") ? PAYLOAD : "");
    } catch (ValueException noSchema) {
      return RowChange.bad(event.place(), noSchema.reason());
    }
  }

  /** The fields of a message's key; a bad record if its schema is none. */
  public RawRecord decodeKey(RawRecord key) {
    boolean wrapped = key.fields().names().stream().allMatch(WRAPPER.asMatchPredicate());
    try {
      return wrapped && key.problem() == null
          ? wrappers.schemaOf(key).read(key, PAYLOAD, zone)
          : key;
    } catch (ValueException noSchema) {
      return RawRecord.bad(key.place(), noSchema.reason());
    }
  }

  /** As {@link ConnectRows#open}, and the shaper is told the types. */
  public RawRecord open(RawRecord record) {
    RawRecord row = wrappers.open(record);
    if (row.problem() == null && !row.fields().equals(record.fields())) {
      declare(row, wrappers.schemaOf(record));
    }
    return row;
  }

  private RowChange flattened(RawRecord event, String prefix) {
    StructSchema schema = wrappers.schemaOf(event);
    RawRecord row = schema.read(event, prefix, zone);
    if (isDeleted(row)) {
      return new RowChange(
          new BeforeImage(row, schema, zone, keyOf, keyFields), null, RowChange.Op.DELETE);
    }
    declare(row, schema);
    return new RowChange(BeforeImage.NONE, row, RowChange.Op.UPDATE);
  }

  private RowChange enveloped(RawRecord event, String prefix) {
    String operation = event.value(prefix + "op").text();
    return switch (operation) {
      case "r", "c", "u" -> upsert(event, prefix, operation);
      case "d" -> new RowChange(before(event, prefix), null, RowChange.Op.DELETE);
      case "t" -> RowChange.TRUNCATE;
      case "m" -> RowChange.IGNORED;
      case "" ->
          RowChange.bad(
              event.place(),
              "it has neither `op` nor `__deleted`, so it is no Debezium event; for plain rows,"
                  + " remove `format: debezium`");
      default ->
          RowChange.bad(
              event.place(), "its op " + Texts.quote(operation) + " is none of Debezium's");
    };
  }

  private RowChange upsert(RawRecord event, String prefix, String operation) {
    StructSchema schema = wrappers.schemaOf(event).struct("after");
    RawRecord after = schema.read(event, prefix + "after.", zone);
    if (after.values().isEmpty()) {
      return RowChange.bad(event.place(), "it has op `" + operation + "` and no `after`");
    }
    declare(after, schema);
    return new RowChange(
        before(event, prefix),
        after,
        operation.equals("u") ? RowChange.Op.UPDATE : RowChange.Op.CREATE);
  }

  private BeforeImage before(RawRecord event, String prefix) {
    StructSchema schema = wrappers.schemaOf(event).struct("before");
    RawRecord row = schema.read(event, prefix + "before.", zone);
    return row.values().isEmpty()
        ? BeforeImage.NONE
        : new BeforeImage(row, schema, zone, keyOf, keyFields);
  }

  private void declare(RawRecord row, StructSchema schema) {
    if (!schema.isSameAs(declared)) {
      declared = schema;
      shaper.declare(row.fields(), schema.types());
    }
  }
}
