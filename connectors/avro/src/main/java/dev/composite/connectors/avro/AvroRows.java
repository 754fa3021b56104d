package dev.composite.connectors.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.composite.config.value.FieldType;
import dev.composite.config.value.Texts;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.avro.AvroRuntimeException;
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
 * Writes rows under a schema that it has registered, on any thread. A value that the schema cannot
 * hold is a {@link ValueException}.
 */
public final class AvroRows {
  private static final String NAMESPACE = "dev.composite";
  private static final String REMOVE = "remove";

  /** A column's field, and the one for its exact values, where it has them. */
  private record Slot(AvroColumn column, @Nullable AvroField own, @Nullable AvroField exact) {}

  private final List<AvroField> fields;
  private final List<Slot> slots;
  private final Schema row;
  private final Schema message;
  private final int id;
  private volatile boolean isOutgrown;

  /** The precedents are followed where the subject has none of its own. */
  private AvroRows(
      Registry registry,
      String subject,
      List<AvroColumn> columns,
      List<AvroField> precedents,
      String name,
      UnaryOperator<Schema> envelope) {
    Stream<AvroField> registered =
        registry.newestSchemas(subject).stream().flatMap(AvroRows::fieldsOf);
    fields = FieldChoice.of(columns, Stream.concat(registered, precedents.stream()).toList());
    slots =
        columns.stream()
            .map(column -> new Slot(column, fieldOf(column, false), fieldOf(column, true)))
            .toList();
    row =
        Schema.createRecord(
            name, null, NAMESPACE, false, fields.stream().map(AvroField::schema).toList());
    message = envelope.apply(row);
    id = registry.register(subject, message);
  }

  /** A key's columns have the same fields as among the values. */
  public static AvroRows ofKeys(
      Registry registry, String topic, List<AvroColumn> columns, AvroRows values) {
    return new AvroRows(
        registry, topic + "-key", columns, values.fields, "Key", UnaryOperator.identity());
  }

  public static AvroRows ofValues(Registry registry, String topic, List<AvroColumn> columns) {
    return new AvroRows(
        registry, topic + "-value", columns, List.of(), "Row", UnaryOperator.identity());
  }

  public static AvroRows ofChanges(Registry registry, String topic, List<AvroColumn> columns) {
    return new AvroRows(registry, topic + "-value", columns, List.of(), "Row", AvroRows::changeOf);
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

  /** Whether it has refused a value that a schema made from today's values would hold. */
  public boolean isOutgrown() {
    return isOutgrown;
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
      if (!values.get(index).isEmpty()) {
        put(record, slots.get(index), values.get(index));
      }
    }
    return record;
  }

  private void put(GenericRecord record, Slot slot, Value value) {
    AvroField own = slot.own();
    FieldType type = own == null ? null : own.typeFor(FieldType.of(value)).orElse(null);
    if (own == null || type == null) {
      throw slot.column().declared() == null ? outgrownBy(slot, value) : unfit(slot, value);
    }
    try {
      record.put(own.name(), AvroTypes.datum(value, type));
    } catch (ArithmeticException outOfRange) {
      throw unfit(slot, value);
    }
    if (type != FieldType.TEXT && AvroTypes.rounds(value)) {
      if (slot.exact() == null) {
        throw outgrownBy(slot, value);
      }
      record.put(slot.exact().name(), value.text());
    }
  }

  private ValueException outgrownBy(Slot slot, Value value) {
    isOutgrown = true;
    return unfit(slot, value);
  }

  private static ValueException unfit(Slot slot, Value value) {
    return new ValueException(
        "`%s` holds %s, which does not fit its Avro type"
            .formatted(slot.column().name(), Texts.quote(value.text())));
  }

  private @Nullable AvroField fieldOf(AvroColumn column, boolean isExact) {
    return fields.stream()
        .filter(field -> field.column().equals(column.name()) && field.isExact() == isExact)
        .findFirst()
        .orElse(null);
  }

  /** Of the row in a schema, if it is one of ours. */
  private static Stream<AvroField> fieldsOf(Schema schema) {
    return switch (schema.getFullName()) {
      case NAMESPACE + ".Change" ->
          schema.getField("row").schema().getTypes().stream().flatMap(AvroRows::fieldsOf);
      case NAMESPACE + ".Row", NAMESPACE + ".Key" ->
          schema.getFields().stream().flatMap(field -> AvroField.of(field).stream());
      default -> Stream.empty();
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
