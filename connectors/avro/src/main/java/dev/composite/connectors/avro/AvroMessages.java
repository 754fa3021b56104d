package dev.composite.connectors.avro;

import dev.composite.config.value.FieldNames;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueException;
import dev.composite.config.value.ValueTree;
import dev.composite.spi.RawRecord;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.jspecify.annotations.Nullable;

/** Reads keys and values, each by the schema that it was written with. It is for one thread. */
public final class AvroMessages {
  /** A zero, and then the schema's id. */
  static final int PREFIX_BYTES = 5;

  /** A one, and then the schema's GUID. */
  private static final int GUID_HEADER_BYTES = 17;

  private final Supplier<Registry> registry;
  private final Datums datums;
  private final Map<String, GenericDatumReader<Object>> readers = new HashMap<>();

  /** Why the registry has no schema to give for an id, so that it is asked once. */
  private final Map<String, String> refusals = new HashMap<>();

  private FieldNames lastFields = FieldNames.NONE;

  public AvroMessages(Supplier<Registry> registry, ZoneId zone) {
    this.registry = registry;
    datums = new Datums(zone);
  }

  /**
   * A message that is at fault is a bad record. A registry that is throws a {@link
   * ConnectorException}.
   *
   * @param header the one that newer producers name the schema in, if the record has it
   */
  public RawRecord record(byte[] message, byte @Nullable [] header, Supplier<String> place) {
    ValueTree tree;
    try {
      tree = read(message, header);
    } catch (ValueException bad) {
      return RawRecord.bad(place, bad.reason());
    }
    if (!(tree instanceof ValueTree.Fields fields)) {
      return RawRecord.bad(
          place, tree.equals(ValueTree.EMPTY) ? RawRecord.NULL : "it is not an Avro record");
    }
    Map<String, Value> flat = fields.flat();
    lastFields = lastFields.reusedFor(flat.keySet());
    return new RawRecord(place, lastFields, List.copyOf(flat.values()), null);
  }

  /** A record as a JSON object, or a plain value as text. Empty if it is not Avro. */
  public Optional<String> text(byte[] message, byte @Nullable [] header) {
    try {
      return Optional.of(ValueTree.cell(read(message, header)).text());
    } catch (ValueException notAvro) {
      return Optional.empty();
    }
  }

  /** Throws a {@link ValueException} if the message is at fault. */
  ValueTree read(byte[] message, byte @Nullable [] header) {
    if (header != null && header.length == GUID_HEADER_BYTES && header[0] == 1) {
      ByteBuffer halves = ByteBuffer.wrap(header, 1, GUID_HEADER_BYTES - 1);
      return decode(
          message, 0, reader("guids", new UUID(halves.getLong(), halves.getLong()).toString()));
    }
    if (message.length < PREFIX_BYTES || message[0] != 0) {
      throw new ValueException(
          "it does not begin with a schema's id; if it is JSON, remove `format`");
    }
    return decode(
        message, PREFIX_BYTES, reader("ids", String.valueOf(ByteBuffer.wrap(message).getInt(1))));
  }

  private GenericDatumReader<Object> reader(String kind, String id) {
    String refusal = refusals.get(id);
    if (refusal != null) {
      throw new ValueException(refusal);
    }
    try {
      return readers.computeIfAbsent(
          id, unknown -> new GenericDatumReader<>(registry.get().schema(kind, id)));
    } catch (ValueException none) {
      refusals.put(id, none.reason());
      throw none;
    }
  }

  private ValueTree decode(byte[] message, int from, GenericDatumReader<Object> reader) {
    Schema schema = reader.getSchema();
    if (schema.getType() == Schema.Type.BYTES) {
      return datums.tree(ByteBuffer.wrap(message, from, message.length - from), schema);
    }
    try {
      BinaryDecoder decoder =
          DecoderFactory.get().binaryDecoder(message, from, message.length - from, null);
      ValueTree tree = datums.tree(reader.read(null, decoder), schema);
      if (decoder.isEnd()) {
        return tree;
      }
    } catch (IOException | RuntimeException | StackOverflowError broken) {
      throw new ValueException("it does not fit its Avro schema, or is cut short");
    }
    throw new ValueException("it is longer than its Avro schema allows");
  }
}
