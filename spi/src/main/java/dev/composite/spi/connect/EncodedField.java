package dev.composite.spi.connect;

import com.fasterxml.jackson.databind.JsonNode;
import dev.composite.config.value.FieldType;
import dev.composite.config.value.Numbers;
import dev.composite.config.value.Texts;
import dev.composite.config.value.Times;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueException;
import dev.composite.config.value.ValueTree;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.Set;
import java.util.regex.Pattern;

/** One field of a schema, and how the JSON converter has encoded its values. */
final class EncodedField {
  private static final Pattern NAMESPACE =
      Pattern.compile("^(io\\.debezium\\.(time|data)|org\\.apache\\.kafka\\.connect\\.data)\\.");
  private static final String DECIMAL_SETTING = "decimal.handling.mode=string";
  private static final String TIME_SETTING = "time.precision.mode=isostring";

  /** PostgreSQL's, as text and in nanoseconds. In any other unit they are out of range as it is. */
  private static final Set<String> INFINITIES =
      Set.of(
          "infinity", "-infinity", String.valueOf(Long.MAX_VALUE), String.valueOf(Long.MIN_VALUE));

  private final String name;
  private final String primitive;
  private final String meaning;
  private final Value scale;
  private final Value defaultValue;

  EncodedField(JsonNode field) {
    name = field.path("field").asText();
    primitive = field.path("type").asText();
    meaning = NAMESPACE.matcher(field.path("name").asText()).replaceFirst("");
    scale = Value.of(field.path("parameters").path("scale").asText());
    JsonNode given = field.path("default");
    defaultValue = given.isNumber() ? Value.of(given.decimalValue()) : Value.of(given.asText(""));
  }

  /** As it is encoded. */
  Value defaultValue() {
    return defaultValue;
  }

  boolean hasVariableScale() {
    return meaning.equals("VariableScaleDecimal");
  }

  FieldType type() {
    return switch (meaning) {
      case "Decimal", "VariableScaleDecimal" -> FieldType.NUMBER;
      case "Date", "IsoDate" -> FieldType.DATE;
      case "Timestamp", "MicroTimestamp", "NanoTimestamp", "ZonedTimestamp", "IsoTimestamp" ->
          FieldType.TIMESTAMP;
      case "Time", "MicroTime", "NanoTime" -> FieldType.TEXT;
      default ->
          switch (primitive) {
            case "int8", "int16", "int32", "int64" -> FieldType.INTEGER;
            case "float", "double", "float32", "float64" -> FieldType.NUMBER;
            case "boolean" -> FieldType.BOOLEAN;
            default -> FieldType.TEXT;
          };
    };
  }

  /** A value that cannot be decoded becomes a failure, which costs only its field. */
  Value decode(Value value, ZoneId zone) {
    if (meaning.equals("Decimal")) {
      return decimal(value, scale);
    }
    if (type() == FieldType.TIMESTAMP && INFINITIES.contains(value.text())) {
      return outOfRange(value);
    }
    try {
      return time(value, zone);
    } catch (ValueException | ArithmeticException | DateTimeException outOfForm) {
      boolean isWellFormed = value instanceof Value.Decimal && Numbers.require(value).scale() <= 0;
      return isWellFormed ? outOfRange(value) : undecodable(value, "a time", TIME_SETTING);
    }
  }

  /** The unscaled number is in base64, unless the converter has {@code decimal.format=NUMERIC}. */
  Value decimal(Value unscaled, Value digits) {
    if (!(unscaled instanceof Value.Text)) {
      return unscaled;
    }
    try {
      BigInteger number = new BigInteger(Base64.getDecoder().decode(unscaled.text()));
      return Numbers.checked(new BigDecimal(number, Numbers.require(digits).intValueExact()));
    } catch (ValueException | ArithmeticException | IllegalArgumentException outOfForm) {
      return undecodable(unscaled, "a decimal", DECIMAL_SETTING);
    }
  }

  private Value time(Value value, ZoneId zone) {
    return switch (meaning) {
      case "Date" -> Times.date(LocalDate.ofEpochDay(whole(value)));
      case "IsoDate" -> Times.date(LocalDate.parse(value.text(), DateTimeFormatter.ISO_DATE));
      case "Timestamp" -> wallClock(whole(value), ChronoUnit.MILLIS, zone);
      case "MicroTimestamp" -> wallClock(whole(value), ChronoUnit.MICROS, zone);
      case "NanoTimestamp" -> wallClock(whole(value), ChronoUnit.NANOS, zone);
      case "IsoTimestamp" ->
          Times.timestamp(
              LocalDateTime.parse(value.text(), DateTimeFormatter.ISO_DATE_TIME).atZone(zone));
      case "ZonedTimestamp" -> Times.timestamp(ZonedDateTime.parse(value.text()));
      case "Time" -> ValueTree.ofTime(whole(value), ChronoUnit.MILLIS);
      case "MicroTime" -> ValueTree.ofTime(whole(value), ChronoUnit.MICROS);
      case "NanoTime" -> ValueTree.ofTime(whole(value), ChronoUnit.NANOS);
      default -> value;
    };
  }

  /** Debezium counts a time without a zone as if it were in UTC. It is in the definition's zone. */
  private static Value wallClock(long count, ChronoUnit unit, ZoneId zone) {
    return Times.timestamp(
        LocalDateTime.ofInstant(Instant.EPOCH.plus(count, unit), ZoneOffset.UTC).atZone(zone));
  }

  private static long whole(Value value) {
    return Numbers.require(value).longValueExact();
  }

  private Value outOfRange(Value value) {
    return new Value.Failure(
        ("`%s` is %s, which is infinity or outside the years 0 to 9999 under any"
                + " `time.precision.mode`; mend the value, or add the column to the connector's"
                + " `column.exclude.list`")
            .formatted(name, Texts.quote(value.text())));
  }

  private Value undecodable(Value value, String what, String setting) {
    return new Value.Failure(
        "`%s` is %s, which cannot be decoded as %s; mend the value, or set the connector's `%s`"
            .formatted(name, Texts.quote(value.text()), what, setting));
  }
}
