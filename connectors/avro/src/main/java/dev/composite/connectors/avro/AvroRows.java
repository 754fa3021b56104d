package dev.composite.connectors.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.composite.config.value.FieldType;
import dev.composite.config.value.Texts;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.JsonProperties;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.Decoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows under a schema that it has registered. Every field may be null, so columns can come
 * and go. A value that its field cannot hold is a {@link ValueException}.
 */
public final class AvroRows {
  private static final String NAMESPACE = "dev.composite";
  private static final int PRECISION = 38;
  private static final int SCALE = 18;
  private static final String REMOVE = "remove";

  public record Column(String name, FieldType type) {}

  private final List<Column> columns;
  private final Schema row;
  private final Schema message;
  private final int id;

  private AvroRows(
      Registry registry,
      String subject,
      List<Column> columns,
      String name,
      UnaryOperator<Schema> envelope) {
    this.columns = columns;
    row = schemaOf(name, columns);
    message = envelope.apply(row);
    id = registry.register(subject, message);
  }

  public static AvroRows ofKeys(Registry registry, String topic, List<Column> columns) {
    return new AvroRows(registry, topic + "-key", columns, "Key", UnaryOperator.identity());
  }

  public static AvroRows ofValues(Registry registry, String topic, List<Column> columns) {
    return new AvroRows(registry, topic + "-value", columns, "Row", UnaryOperator.identity());
  }

  public static AvroRows ofChanges(Registry registry, String topic, List<Column> columns) {
    return new AvroRows(registry, topic + "-value", columns, "Row", AvroRows::changeOf);
  }

  /** Whether a message is one that {@link #change} wrote for a removal. */
  public static boolean isRemoval(byte[] change) {
    String start = (char) (2 * REMOVE.length()) + REMOVE;
    int length = Math.min(change.length, AvroMessages.PREFIX_BYTES + start.length());
    return change.length > AvroMessages.PREFIX_BYTES
        && change[0] == 0
        && new String(change, AvroMessages.PREFIX_BYTES, length - AvroMessages.PREFIX_BYTES, UTF_8)
            .equals(start);
  }

  /** The version in a message that {@link #change} wrote, or 0 if it is no such message. */
  public static long versionOf(byte[] change) {
    try {
      Decoder fields = DecoderFactory.get().binaryDecoder(change, null);
      fields.skipFixed(AvroMessages.PREFIX_BYTES);
      fields.skipString();
      fields.skipString();
      return fields.readLong();
    } catch (IOException | AvroRuntimeException other) {
      return 0;
    }
  }

  public int id() {
    return id;
  }

  public byte[] row(List<Value> values) {
    return write(record(values));
  }

  public byte[] change(
      boolean isRemoved,
      String key,
      long version,
      @Nullable List<Value> values,
      List<String> sources) {
    GenericRecord change = new GenericData.Record(message);
    change.put("op", isRemoved ? REMOVE : "upsert");
    change.put("key", key);
    change.put("version", version);
    change.put("row", values == null ? null : record(values));
    change.put("contributingSources", sources);
    return write(change);
  }

  private byte[] write(GenericRecord record) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    bytes.writeBytes(ByteBuffer.allocate(AvroMessages.PREFIX_BYTES).putInt(1, id).array());
    try {
      new GenericDatumWriter<GenericRecord>(message)
          .write(record, EncoderFactory.get().directBinaryEncoder(bytes, null));
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    return bytes.toByteArray();
  }

  private GenericRecord record(List<Value> values) {
    GenericRecord record = new GenericData.Record(row);
    for (int index = 0; index < values.size(); index++) {
      Column column = columns.get(index);
      Value value = values.get(index);
      try {
        record.put(index, value.isEmpty() ? null : datum(value, column.type()));
      } catch (ArithmeticException | ClassCastException unfit) {
        throw new ValueException(
            "`%s` holds %s, which does not fit its Avro type"
                .formatted(column.name(), Texts.quote(value.text())));
      }
    }
    return record;
  }

  private static Object datum(Value value, FieldType type) {
    return switch (type) {
      case TEXT -> value.text();
      case BOOLEAN -> ((Value.Bool) value).truth();
      case INTEGER -> ((Value.Decimal) value).number().longValueExact();
      case NUMBER -> decimal(((Value.Decimal) value).number());
      case DATE -> Math.toIntExact(((Value.Date) value).date().toEpochDay());
      case TIMESTAMP -> microseconds(((Value.Timestamp) value).instant());
    };
  }

  private static ByteBuffer decimal(BigDecimal number) {
    BigDecimal scaled = number.setScale(SCALE, RoundingMode.HALF_EVEN);
    if (scaled.precision() > PRECISION) {
      throw new ArithmeticException();
    }
    return ByteBuffer.wrap(scaled.unscaledValue().toByteArray());
  }

  private static long microseconds(Instant time) {
    return Math.addExact(
        Math.multiplyExact(time.getEpochSecond(), 1_000_000L),
        time.getLong(ChronoField.MICRO_OF_SECOND));
  }

  /**
   * Avro's names are letters, digits and underscores. A field's {@code doc} has the column's own.
   */
  private static Schema schemaOf(String name, List<Column> columns) {
    Set<String> taken = new HashSet<>();
    List<Schema.Field> fields = new ArrayList<>();
    for (Column column : columns) {
      String field = column.name().replaceAll("\\W", "_").replaceFirst("^(?=\\d)", "_");
      while (!taken.add(field)) {
        field += "_";
      }
      Schema type = Schema.createUnion(Schema.create(Schema.Type.NULL), schemaOf(column.type()));
      fields.add(
          new Schema.Field(
              field,
              type,
              field.equals(column.name()) ? null : column.name(),
              JsonProperties.NULL_VALUE));
    }
    return Schema.createRecord(name, null, NAMESPACE, false, fields);
  }

  private static Schema schemaOf(FieldType type) {
    return switch (type) {
      case TEXT -> Schema.create(Schema.Type.STRING);
      case BOOLEAN -> Schema.create(Schema.Type.BOOLEAN);
      case INTEGER -> Schema.create(Schema.Type.LONG);
      case NUMBER ->
          LogicalTypes.decimal(PRECISION, SCALE).addToSchema(Schema.create(Schema.Type.BYTES));
      case DATE -> LogicalTypes.date().addToSchema(Schema.create(Schema.Type.INT));
      case TIMESTAMP -> LogicalTypes.timestampMicros().addToSchema(Schema.create(Schema.Type.LONG));
    };
  }

  private static Schema changeOf(Schema row) {
    return SchemaBuilder.record("Change")
        .namespace(NAMESPACE)
        .fields()
        .requiredString("op")
        .requiredString("key")
        .requiredLong("version")
        .name("row")
        .type()
        .optional()
        .type(row)
        .name("contributingSources")
        .type()
        .array()
        .items()
        .stringType()
        .noDefault()
        .endRecord();
  }
}
