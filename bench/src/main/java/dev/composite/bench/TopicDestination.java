package dev.composite.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.composite.servers.KafkaServer;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.jspecify.annotations.Nullable;

/** A topic, of which a reader keeps each key's last committed message. */
final class TopicDestination implements Destination {
  private static final int MESSAGE_BYTES = 256;
  private static final byte[] REMOVAL = "{\"op\":\"remove\"".getBytes(UTF_8);

  private final KafkaServer kafka = KafkaServer.shared();
  private final String topic = kafka.newTopic(Setup.PARALLELISM);
  private final KafkaConsumer<String, byte[]> reader;

  /** By the line's id, and in one array, where they cost the garbage collector nothing. */
  private final byte[] messages;

  /** Zero where there is no row. */
  private final int[] lengths;

  TopicDestination(long lines) throws Exception {
    lengths = new int[Math.toIntExact(lines)];
    messages = new byte[Math.multiplyExact(lengths.length, MESSAGE_BYTES)];
    reader =
        new KafkaConsumer<>(
            Map.of(
                ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG,
                kafka.address(),
                ConsumerConfig.ISOLATION_LEVEL_CONFIG,
                "read_committed",
                ConsumerConfig.AUTO_OFFSET_RESET_CONFIG,
                "earliest",
                ConsumerConfig.MAX_POLL_RECORDS_CONFIG,
                Integer.MAX_VALUE,
                ConsumerConfig.RECEIVE_BUFFER_CONFIG,
                -1),
            new StringDeserializer(),
            new ByteArrayDeserializer());
    reader.assign(
        IntStream.range(0, Setup.PARALLELISM)
            .mapToObj(partition -> new TopicPartition(topic, partition))
            .toList());
  }

  String topic() {
    return topic;
  }

  @Override
  public String connection() {
    return kafka.connection("out");
  }

  @Override
  public String bound() {
    return "{connection: out, topic: " + topic + "}";
  }

  @Override
  public String sqlOptions() {
    return """
    'connector' = 'upsert-kafka', 'topic' = '%s', 'properties.bootstrap.servers' = '%s',
    'key.format' = 'json', 'value.format' = 'json',
    'sink.buffer-flush.max-rows' = '10000', 'sink.buffer-flush.interval' = '1s'
    """
        .formatted(topic, kafka.address());
  }

  @Override
  public Set<Long> quantitiesOf(Collection<Long> lines) {
    read();
    return lines.stream()
        .map(Math::toIntExact)
        .filter(line -> lengths[line] > 0)
        .map(line -> row(line).get("quantity").asLong())
        .collect(Collectors.toSet());
  }

  @Override
  public boolean holds(Checksum table) {
    read();
    int[] lines = IntStream.range(0, lengths.length).filter(line -> lengths[line] > 0).toArray();
    if (lines.length != table.rows()) {
      return false;
    }
    Checksum found = Checksum.EMPTY;
    for (int line : lines) {
      Stream<JsonNode> cells = Stream.of("id", "quantity", "sale", "name").map(row(line)::get);
      found = found.plus(Checksum.hash(cells.map(JsonNode::asText)));
    }
    return found.equals(table);
  }

  @Override
  public void close() {
    reader.close();
  }

  /** Every contender's key has the line's id, and no other digit. */
  private void read() {
    ConsumerRecords<String, byte[]> records;
    do {
      records = reader.poll(Duration.ofMillis(5));
      for (ConsumerRecord<String, byte[]> record : records) {
        keep(Integer.parseInt(StringUtils.getDigits(record.key())), record.value());
      }
    } while (!records.isEmpty());
  }

  private void keep(int line, byte @Nullable [] message) {
    if (message == null || Arrays.mismatch(message, REMOVAL) == REMOVAL.length) {
      lengths[line] = 0;
    } else {
      lengths[line] = Objects.checkIndex(message.length, MESSAGE_BYTES);
      System.arraycopy(message, 0, messages, line * MESSAGE_BYTES, message.length);
    }
  }

  private JsonNode row(int line) {
    JsonNode value =
        KafkaServer.parse(new String(messages, line * MESSAGE_BYTES, lengths[line], UTF_8));
    return value.has("row") ? value.get("row") : value;
  }
}
