package dev.composite.connectors.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.composite.config.value.ValueException;
import dev.composite.config.value.ValueTree;
import dev.composite.connectors.avro.AvroMessages;
import dev.composite.job.record.KeptFields;
import dev.composite.spi.Format;
import dev.composite.spi.RawRecord;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** Decodes a topic's Avro where it is read, so that no later step depends on the registry. */
final class AvroRecords {
  /** A value is handed on as its fields, or as this and then its problem. */
  private static final String BAD = "!";

  private final AvroMessages messages;

  AvroRecords(TopicOrigin origin) {
    messages =
        new AvroMessages(
            () -> ClusterOptions.registryOf(origin.connection()), origin.reading().zone());
  }

  /** Reads what {@link #valueOf} gives. */
  static Format.MessageParser parser() {
    KeptFields fields = new KeptFields();
    return (value, place) -> {
      String text = new String(value, UTF_8);
      return text.startsWith(BAD)
          ? RawRecord.bad(place, text.substring(BAD.length()))
          : fields.read(text, place);
    };
  }

  /**
   * A record as a JSON object, or a plain value as text. Empty if it is not Avro, as keys need not
   * be.
   */
  Optional<String> keyOf(ConsumerRecord<byte[], byte[]> record) {
    try {
      return Optional.of(
          ValueTree.cell(messages.read(record.key(), header(record, "__key_schema_id"))).text());
    } catch (ValueException notAvro) {
      return Optional.empty();
    }
  }

  byte[] valueOf(ConsumerRecord<byte[], byte[]> record) {
    try {
      ValueTree tree = messages.read(record.value(), header(record, "__value_schema_id"));
      if (!(tree instanceof ValueTree.Fields fields)) {
        throw new ValueException(
            tree.equals(ValueTree.EMPTY) ? RawRecord.NULL : "it is not an Avro record");
      }
      return KeptFields.write(fields.flat()).getBytes(UTF_8);
    } catch (ValueException bad) {
      return (BAD + bad.reason()).getBytes(UTF_8);
    }
  }

  private static byte @Nullable [] header(ConsumerRecord<?, ?> record, String name) {
    Header header = record.headers().lastHeader(name);
    return header == null ? null : header.value();
  }
}
