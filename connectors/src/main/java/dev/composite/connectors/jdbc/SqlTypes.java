package dev.composite.connectors.jdbc;

import dev.composite.config.value.FieldType;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueException;
import dev.composite.config.value.ValueType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.Base64;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** SQL's types, by their names in lower case, as the types of values. */
final class SqlTypes {
  private static final Map<FieldType, Pattern> NAMES =
      Map.of(
          FieldType.BOOLEAN, Pattern.compile("bool(ean)?|tinyint\\(1\\)"),
          FieldType.INTEGER,
              Pattern.compile(
                  "(?!tinyint\\(1\\))((tiny|small|medium|big)?int(eger|[248])?|(small|big)?serial|year)(\\(\\d+\\))?("
                      + " unsigned)?( zerofill)?"),
          FieldType.NUMBER,
              Pattern.compile(
                  "(numeric|decimal|real|double( precision)?|float[48]?)(\\(.*\\))?( unsigned)?("
                      + " zerofill)?"),
          FieldType.DATE, Pattern.compile("date"),
          FieldType.TIMESTAMP,
              Pattern.compile("(timestamp(tz)?|datetime)(\\(\\d\\))?( with(out)? time zone)?"));
  private static final Pattern BINARY =
      Pattern.compile("bytea|(var)?binary|(tiny|medium|long)?blob");

  private SqlTypes() {}

  static FieldType of(String typeName) {
    return NAMES.entrySet().stream()
        .filter(type -> type.getValue().matcher(typeName).matches())
        .map(Map.Entry::getKey)
        .findFirst()
        .orElse(FieldType.TEXT);
  }

  /** Reads the server's own text for a cell, so no number passes through a double. */
  static Value read(ResultSet row, int position, String typeName, FieldType type, ZoneId zone)
      throws SQLException {
    if (type == FieldType.TEXT && BINARY.matcher(typeName).matches()) {
      return ofBytes(row.getBytes(position));
    }
    String text = row.getString(position);
    return text == null ? Value.EMPTY : typed(Value.of(text), type, zone);
  }

  /** What is no value of the type, such as NaN or infinity, stays as it is. */
  static Value typed(Value value, FieldType type, ZoneId zone) {
    try {
      return ValueType.of(type).convert(value, zone);
    } catch (ValueException outsideTheType) {
      return value;
    }
  }

  /** In base64, as Debezium has them. */
  static Value ofBytes(byte @Nullable [] bytes) {
    return bytes == null ? Value.EMPTY : Value.of(Base64.getEncoder().encodeToString(bytes));
  }
}
