package dev.composite.connectors.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Base64;
import java.util.Optional;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Reads a record's bytes as text. No record makes it throw. */
final class MessageTexts implements KafkaRecordDeserializationSchema<TopicEvent> {
  private static final long serialVersionUID = 1;

  @Override
  public void deserialize(ConsumerRecord<byte[], byte[]> record, Collector<TopicEvent> events) {
    byte[] key = record.key();
    Optional<String> value =
        record.value() == null
            ? Optional.of("null")
            : text(record.value()).filter(text -> !text.startsWith("\0"));
    events.collect(
        new TopicEvent.Message(
            record.partition(),
            record.offset(),
            record.timestamp(),
            key == null ? "" : text(key).orElseGet(() -> Base64.getEncoder().encodeToString(key)),
            value.orElse(""),
            value.isPresent()
                ? ""
                : "it is not UTF-8 text; Avro and Protobuf cannot be read, so have the producer"
                    + " write JSON"));
  }

  @Override
  public TypeInformation<TopicEvent> getProducedType() {
    return TopicEvent.TYPE;
  }

  private static Optional<String> text(byte[] bytes) {
    try {
      return Optional.of(UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString());
    } catch (CharacterCodingException binary) {
      return Optional.empty();
    }
  }
}
