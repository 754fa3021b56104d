package dev.composite.connectors.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;

/** Tells one composite's messages from the others of a topic that is shared. */
final class OwnMessages {
  private static final String HEADER = "composite";

  private final byte[] id;

  OwnMessages(String composite) {
    id = composite.getBytes(UTF_8);
  }

  Header header() {
    return new RecordHeader(HEADER, id);
  }

  boolean include(ConsumerRecord<byte[], byte[]> record) {
    Header writer = record.headers().lastHeader(HEADER);
    return writer != null && Arrays.equals(writer.value(), id) && record.key() != null;
  }

  List<ConsumerRecord<byte[], byte[]>> among(List<ConsumerRecord<byte[], byte[]>> records) {
    return records.stream().filter(this::include).toList();
  }

  /** As one that was written by hand. */
  static boolean isOfNoComposite(ConsumerRecord<byte[], byte[]> record) {
    return record.headers().lastHeader(HEADER) == null && record.key() != null;
  }
}
