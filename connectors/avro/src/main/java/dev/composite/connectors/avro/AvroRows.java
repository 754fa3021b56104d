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
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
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
  private record ColumnFields(
      AvroColumn column, Optional<AvroField> own, Optional<AvroField> exact) {}

  private final List<AvroField> fields;
  private final List<ColumnFields> byColumn = new ArrayList<>();
  private final Schema row;
  private final Schema message;
  private final int id;
  private volatile boolean isOutgrown;

  /** The fallback fields are followed where the subject has none of its own. */
  private AvroRows(
      Registry registry,
      String subject,
      List<AvroColumn> columns,
      List<AvroField> fallback,
      String name,
      UnaryOperator<Schema> envelope) {
    Stream<AvroField> registered =
        registry.newestSchemas(subject).stream().flatMap(AvroRows::fieldsOf);
    fields = FieldChoice.of(columns, Stream.concat(registered, fallback.stream()).toList());
    for (AvroColumn column : columns) {
      Optional<AvroField> own = AvroField.find(fields, column, false);
      byColumn.add(new ColumnFields(column, own, AvroField.find(fields, column, true)));
    }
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

  /** Whether the topic's schemas have a field for each column, which fixes its type. */
  public static boolean hasFieldsFor(Registry registry, String topic, List<String> columns) {
    return registry.newestSchemas(topic + "-value").stream()
        .flatMap(AvroRows::fieldsOf)
        .map(AvroField::column)
        .toList()
        .containsAll(columns);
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
        put(record, byColumn.get(index), values.get(index));
      }
    }
    return record;
  }

  private void put(GenericRecord record, ColumnFields target, Value value) {
    AvroField own = target.own().orElse(null);
    FieldType type = own == null ? null : own.typeFor(FieldType.of(value)).orElse(null);
    if (own == null || type == null) {
      throw target.column().declared() == null ? outgrownBy(target, value) : unfit(target, value);
    }
    try {
      record.put(own.name(), AvroTypes.datum(value, type));
    } catch (ArithmeticException outOfRange) {
      throw unfit(target, value);
    }
    if (type != FieldType.TEXT && AvroTypes.rounds(value)) {
      record.put(target.exact().orElseThrow(() -> outgrownBy(target, value)).name(), value.text());
    }
  }

  private ValueException outgrownBy(ColumnFields target, Value value) {
    isOutgrown = true;
    return unfit(target, value);
  }

  private static ValueException unfit(ColumnFields target, Value value) {
    return new ValueException(
        "`%s` holds %s, which does not fit its Avro type"
            .formatted(target.column().name(), Texts.quote(value.text())));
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
