package dev.composite.job.debezium;

import dev.composite.config.value.FieldNames;
import dev.composite.config.value.Value;
import dev.composite.spi.RawRecord;
import dev.composite.spi.connect.StructSchema;
import dev.composite.spi.connect.Unavailable;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.regex.Pattern;

/**
 * What an event says that its row was. Under PostgreSQL's REPLICA IDENTITY DEFAULT only the primary
 * key is real: Debezium fills each other column with its default, or with its type's zero.
 */
public final class BeforeImage {
  /** The zero of each type, with and without a schema to decode it. */
  private static final Pattern ZERO =
      Pattern.compile("0(\\.0*)?|AA==|false|\\[]|\\{}|(1970-01-01)?T?(00:00(:00(\\.0*)?)?)?Z?");

  /** What flattening adds to a row begins so. */
  private static final String METADATA = "__";

  private final RawRecord row;
  private final StructSchema schema;
  private final ZoneId zone;

  BeforeImage(RawRecord row, StructSchema schema, ZoneId zone) {
    this.row = row;
    this.schema = schema;
    this.zone = zone;
  }

  /** Whether a stored row has every value of an image's {@link #realPart}. */
  public static boolean agrees(RawRecord realPart, RawRecord stored) {
    return realPart.fields().names().stream()
        .allMatch(field -> realPart.value(field).equals(stored.value(field)));
  }

  public RawRecord row() {
    return row;
  }

  /** Whether none of these fields can be a filler. */
  public boolean isSureOf(List<String> fields) {
    return fields.stream().allMatch(this::isReal);
  }

  /** The fields that cannot be fillers. */
  public RawRecord realPart() {
    List<String> names =
        row.fields().names().stream()
            .filter(field -> !field.startsWith(METADATA) && isReal(field))
            .toList();
    return new RawRecord(
        row.place(), new FieldNames(names), names.stream().map(row::value).toList(), null);
  }

  private boolean isReal(String field) {
    Value value = row.value(field);
    return !ZERO.matcher(value.text()).matches()
        && !value.equals(Unavailable.VALUE)
        && !value.equals(new Value.Timestamp(LocalDate.EPOCH.atStartOfDay(zone).toInstant()))
        && !value.text().equals(schema.defaultOf(exactName(field), zone).text());
  }

  private String exactName(String field) {
    return row.fields().names().get(row.fields().find(field));
  }
}
