package dev.composite.connectors.parquet;

import dev.composite.config.value.FieldType;
import dev.composite.config.value.Texts;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueException;
import dev.composite.config.value.ValueTree;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.temporal.JulianFields;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.Float16LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.UUIDLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/**
 * Parquet's values by their logical types, from lists, maps and structs down to their cells.
 *
 * @param zone of timestamps that name none
 * @param isText whether a column of plain bytes is text, and not Base64
 */
record ParquetValues(ZoneId zone, Predicate<PrimitiveType> isText) {
  private static final List<LogicalTypeAnnotation> TEXTS =
      List.of(
          LogicalTypeAnnotation.stringType(),
          LogicalTypeAnnotation.enumType(),
          LogicalTypeAnnotation.jsonType());

  /** Empty for a floating-point column, which may also hold what is no number. */
  static Optional<FieldType> typeOf(PrimitiveType type) {
    LogicalTypeAnnotation logical = type.getLogicalTypeAnnotation();
    if (logical instanceof DecimalLogicalTypeAnnotation
        || (logical instanceof IntLogicalTypeAnnotation integer && !integer.isSigned())) {
      return Optional.of(FieldType.NUMBER);
    }
    if (logical instanceof Float16LogicalTypeAnnotation) {
      return Optional.empty();
    }
    if (logical instanceof DateLogicalTypeAnnotation) {
      return Optional.of(FieldType.DATE);
    }
    if (logical instanceof TimestampLogicalTypeAnnotation) {
      return Optional.of(FieldType.TIMESTAMP);
    }
    return switch (type.getPrimitiveTypeName()) {
      case BOOLEAN -> Optional.of(FieldType.BOOLEAN);
      case INT32, INT64 ->
          Optional.of(
              logical instanceof TimeLogicalTypeAnnotation ? FieldType.TEXT : FieldType.INTEGER);
      case INT96 -> Optional.of(FieldType.TIMESTAMP);
      case FLOAT, DOUBLE -> Optional.empty();
      case BINARY, FIXED_LEN_BYTE_ARRAY -> Optional.of(FieldType.TEXT);
    };
  }

  ValueTree field(Group group, int column) {
    int count = group.getFieldRepetitionCount(column);
    if (group.getType().getType(column).isRepetition(Type.Repetition.REPEATED)) {
      return new ValueTree.Items(
          IntStream.range(0, count).mapToObj(index -> item(group, column, index)).toList());
    }
    return count == 0 ? ValueTree.EMPTY : item(group, column, 0);
  }

  private ValueTree item(Group outer, int column, int index) {
    Type type = outer.getType().getType(column);
    if (type.isPrimitive()) {
      return new ValueTree.Leaf(read(outer, column, index));
    }
    Group group = outer.getGroup(column, index);
    if (type.getLogicalTypeAnnotation()
        instanceof LogicalTypeAnnotation.ListLogicalTypeAnnotation) {
      return list(group);
    }
    Map<String, ValueTree> entries = new LinkedHashMap<>();
    if (isMap(type)) {
      entriesOf(group)
          .forEach(entry -> entries.put(ValueTree.cell(field(entry, 0)).text(), valueOf(entry)));
    } else {
      for (int inner = 0; inner < group.getType().getFieldCount(); inner++) {
        entries.put(group.getType().getFieldName(inner), field(group, inner));
      }
    }
    return new ValueTree.Fields(entries);
  }

  /** Old writers repeat the element itself, and newer ones a group around it. */
  private ValueTree list(Group list) {
    Type repeated = list.getType().getType(0);
    boolean isBare =
        repeated.isPrimitive()
            || repeated.asGroupType().getFieldCount() > 1
            || repeated.asGroupType().getType(0).isRepetition(Type.Repetition.REPEATED)
            || repeated.getName().equals("array")
            || repeated.getName().endsWith("_tuple");
    return isBare
        ? field(list, 0)
        : new ValueTree.Items(entriesOf(list).map(entry -> field(entry, 0)).toList());
  }

  /** A map may have only keys. */
  private ValueTree valueOf(Group entry) {
    return entry.getType().getFieldCount() > 1 ? field(entry, 1) : ValueTree.EMPTY;
  }

  /** Old writers put the annotation of a map's entries on the map. */
  private static boolean isMap(Type type) {
    LogicalTypeAnnotation logical = type.getLogicalTypeAnnotation();
    return logical instanceof LogicalTypeAnnotation.MapLogicalTypeAnnotation
        || logical instanceof LogicalTypeAnnotation.MapKeyValueTypeAnnotation;
  }

  private static Stream<Group> entriesOf(Group group) {
    return IntStream.range(0, group.getFieldRepetitionCount(0))
        .mapToObj(index -> group.getGroup(0, index));
  }

  /** Throws a {@link ValueException} for a string that is not UTF-8. */
  private Value read(Group group, int column, int index) {
    PrimitiveType type = group.getType().getType(column).asPrimitiveType();
    LogicalTypeAnnotation logical = type.getLogicalTypeAnnotation();
    return switch (type.getPrimitiveTypeName()) {
      case BOOLEAN -> Value.of(group.getBoolean(column, index));
      case INT32 -> ofInteger(group.getInteger(column, index), Integer.MAX_VALUE, logical);
      case INT64 -> ofInteger(group.getLong(column, index), Long.MAX_VALUE, logical);
      case INT96 -> ofJulianTime(group.getInt96(column, index).toByteBuffer());
      case FLOAT -> ValueTree.ofFloat(group.getFloat(column, index));
      case DOUBLE -> ValueTree.ofFloat(group.getDouble(column, index));
      case BINARY, FIXED_LEN_BYTE_ARRAY -> ofBytes(group.getBinary(column, index), type);
    };
  }

  /** The same, of a column that is not nested. */
  Value read(ColumnReader column, PrimitiveType type) {
    LogicalTypeAnnotation logical = type.getLogicalTypeAnnotation();
    return switch (type.getPrimitiveTypeName()) {
      case BOOLEAN -> Value.of(column.getBoolean());
      case INT32 -> ofInteger(column.getInteger(), Integer.MAX_VALUE, logical);
      case INT64 -> ofInteger(column.getLong(), Long.MAX_VALUE, logical);
      case INT96 -> ofJulianTime(column.getBinary().toByteBuffer());
      case FLOAT -> ValueTree.ofFloat(column.getFloat());
      case DOUBLE -> ValueTree.ofFloat(column.getDouble());
      case BINARY, FIXED_LEN_BYTE_ARRAY -> ofBytes(column.getBinary(), type);
    };
  }

  /** The largest number of its width stands for a time without end. */
  private Value ofInteger(long number, long largest, @Nullable LogicalTypeAnnotation logical) {
    if ((number == largest || number <= -largest)
        && (logical instanceof DateLogicalTypeAnnotation
            || logical instanceof TimestampLogicalTypeAnnotation)) {
      return Value.of(number > 0 ? "infinity" : "-infinity");
    }
    if (logical instanceof DecimalLogicalTypeAnnotation decimal) {
      return Value.of(BigDecimal.valueOf(number, decimal.getScale()));
    }
    if (logical instanceof DateLogicalTypeAnnotation) {
      return new Value.Date(LocalDate.ofEpochDay(number));
    }
    if (logical instanceof TimestampLogicalTypeAnnotation time) {
      return ValueTree.ofTimestamp(
          number,
          ChronoUnit.valueOf(time.getUnit().name()),
          time.isAdjustedToUTC() ? ZoneOffset.UTC : zone);
    }
    if (logical instanceof TimeLogicalTypeAnnotation time) {
      return ValueTree.ofTime(number, ChronoUnit.valueOf(time.getUnit().name()));
    }
    if (number < 0 && logical instanceof IntLogicalTypeAnnotation integer && !integer.isSigned()) {
      return Value.of(
          new BigDecimal(
              BigInteger.ONE.shiftLeft(integer.getBitWidth()).add(BigInteger.valueOf(number))));
    }
    return Value.of(number);
  }

  /** As Hive and Spark write timestamps: nanoseconds, and then a Julian day. */
  private static Value ofJulianTime(ByteBuffer bytes) {
    long nanoseconds = bytes.order(ByteOrder.LITTLE_ENDIAN).getLong();
    LocalDate day = LocalDate.EPOCH.with(JulianFields.JULIAN_DAY, bytes.getInt());
    return new Value.Timestamp(day.atStartOfDay(ZoneOffset.UTC).toInstant().plusNanos(nanoseconds));
  }

  private Value ofBytes(Binary binary, PrimitiveType type) {
    LogicalTypeAnnotation logical = type.getLogicalTypeAnnotation();
    byte[] bytes = binary.getBytes();
    if (logical == null ? isText.test(type) : TEXTS.contains(logical)) {
      return Value.of(
          Texts.ofUtf8(bytes)
              .orElseThrow(
                  () ->
                      new ValueException(
                          "`" + type.getName() + "` is not UTF-8 text; export it again")));
    }
    if (logical instanceof Float16LogicalTypeAnnotation) {
      return ValueTree.ofFloat(Float.valueOf(type.stringifier().stringify(binary)));
    }
    if (logical instanceof DecimalLogicalTypeAnnotation decimal) {
      return Value.of(new BigDecimal(new BigInteger(bytes), decimal.getScale()));
    }
    if (logical instanceof LogicalTypeAnnotation.IntervalLogicalTypeAnnotation) {
      return ofInterval(ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN));
    }
    if (logical instanceof UUIDLogicalTypeAnnotation) {
      ByteBuffer halves = ByteBuffer.wrap(bytes);
      return Value.of(new UUID(halves.getLong(), halves.getLong()).toString());
    }
    return Value.of(Base64.getEncoder().encodeToString(bytes));
  }

  private static Value ofInterval(ByteBuffer parts) {
    long months = Integer.toUnsignedLong(parts.getInt());
    long days = Integer.toUnsignedLong(parts.getInt());
    Duration time = Duration.ofMillis(Integer.toUnsignedLong(parts.getInt()));
    return Value.of("P%sM%sD%s".formatted(months, days, time.toString().substring(1)));
  }
}
