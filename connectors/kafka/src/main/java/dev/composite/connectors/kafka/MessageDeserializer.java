package dev.composite.connectors.kafka;

import dev.composite.config.value.Texts;
import dev.composite.connectors.avro.AvroMessages;
import dev.composite.connectors.formats.JsonObjects;
import dev.composite.spi.Format;
import dev.composite.spi.RawRecord;
import dev.composite.spi.flink.StreamEvent.KeyedMessage;
import java.util.Base64;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/**
 * Parses a topic's records where they are read, so that no later step depends on the registry. It
 * is for one thread. No record makes it throw, but a registry that cannot be asked does, with a
 * {@link ConnectionException}.
 */
final class MessageDeserializer {
  private final TopicOrigin origin;

  /** Empty for Avro. */
  private final Optional<Format.MessageParser> values;

  private final AvroMessages avro;
  private final JsonObjects keys = new JsonObjects();

  MessageDeserializer(TopicOrigin origin) {
    this.origin = origin;
    values = origin.parser();
    avro =
        new AvroMessages(
            () -> ClusterOptions.registryOf(origin.connection()), origin.reading().zone());
  }

  KeyedMessage messageOf(ConsumerRecord<byte[], byte[]> record) {
    RawRecord value =
        valueOf(record, KeyedMessage.place(origin, record.partition(), record.offset()));
    String key = record.key() == null ? "" : keyOf(record);
    Optional<RawRecord> keyFields =
        Optional.of(key)
            .filter(text -> text.startsWith("{"))
            .map(json -> keys.parse(json, () -> ""))
            .filter(fields -> fields.problem() == null);
    return new KeyedMessage(
        record.partition(), record.offset(), record.timestamp(), key, keyFields, value);
  }

  RawRecord valueOf(ConsumerRecord<byte[], byte[]> record, Supplier<String> place) {
    if (record.value() == null) {
      return RawRecord.bad(place, RawRecord.NULL);
    }
    return values.isEmpty()
        ? avro.record(record.value(), header(record, "__value_schema_id"), place)
        : values.get().parse(record.value(), place);
  }

  /** A key need not be Avro where its value is. One that is no text either is given in Base64. */
  private String keyOf(ConsumerRecord<byte[], byte[]> record) {
    Optional<String> decoded =
        values.isEmpty()
            ? avro.text(record.key(), header(record, "__key_schema_id"))
            : Optional.empty();
    return decoded
        .or(() -> Texts.ofUtf8(record.key()))
        .orElseGet(() -> Base64.getEncoder().encodeToString(record.key()));
  }

  private static byte @Nullable [] header(ConsumerRecord<?, ?> record, String name) {
    Header header = record.headers().lastHeader(name);
    return header == null ? null : header.value();
  }
}
