package dev.composite.job.debezium;

import dev.composite.config.value.FieldNames;
import dev.composite.config.value.Value;
import dev.composite.spi.RawRecord;
import dev.composite.spi.connect.StructSchema;
import dev.composite.spi.connect.Unavailable;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * What an event says that its row was. Under PostgreSQL's REPLICA IDENTITY DEFAULT only the primary
 * key is real: Debezium fills each other column with its default, or with its type's zero.
 *
 * @param keyOf how the source finds a row's key
 * @param keyFields those that the key is made from
 */
public record BeforeImage(
    RawRecord row,
    StructSchema schema,
    ZoneId zone,
    Function<RawRecord, Optional<String>> keyOf,
    List<String> keyFields) {
  /** The zero of each type, with and without a schema to decode it. */
  private static final Pattern ZERO =
      Pattern.compile("0(\\.0*)?|AA==|false|\\[]|\\{}|(1970-01-01)?T?(00:00(:00(\\.0*)?)?)?Z?");

  /** What flattening adds to a row begins so. */
  private static final String METADATA = "__";

  /** Of an event that has none. */
  static final BeforeImage NONE =
      new BeforeImage(
          RawRecord.bad(() -> "", ""),
          StructSchema.NONE,
          ZoneOffset.UTC,
          row -> Optional.empty(),
          List.of());

  /** Whether a stored row has every value of an image's {@link #realPart}. */
  public static boolean agrees(RawRecord realPart, RawRecord stored) {
    return realPart.fields().names().stream()
        .allMatch(field -> realPart.value(field).equals(stored.value(field)));
  }

  public boolean isPresent() {
    return !row.values().isEmpty();
  }

  /** It may be made of fillers, and then counts only if its row {@link #agrees} with the image. */
  public Optional<String> key() {
    return keyOf.apply(row);
  }

  /** The key, if none of its fields can be a filler. */
  public Optional<String> sureKey() {
    return keyFields.stream().allMatch(this::isReal) ? key() : Optional.empty();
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
