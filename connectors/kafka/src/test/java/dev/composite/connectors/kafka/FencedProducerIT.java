package dev.composite.connectors.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.composite.servers.KafkaServer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.KafkaException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class FencedProducerIT {
  private KafkaServer kafka;
  private String topic;

  @BeforeEach
  void start() throws Exception {
    kafka = KafkaServer.shared();
    topic = kafka.create(kafka.newName(), 1, Map.of("cleanup.policy", "compact"));
  }

  @Test
  void aReplacedJobCannotWriteOnceItsSuccessorHasStarted() throws Exception {
    try (FencedProducer replaced = open()) {
      send(replaced, List.of(record("key", "first")));
      try (FencedProducer successor = open()) {
        send(successor, List.of(record("key", "newer")));
      }
      assertThatThrownBy(() -> send(replaced, List.of(record("key", "stale"))))
          .isInstanceOf(KafkaException.class);
    }
    assertThat(kafka.read(topic)).map(ConsumerRecord::value).containsExactly("first", "newer");
  }

  @Test
  void aRefusalIsReturnedAndTheProducerGoesOn() throws Exception {
    try (FencedProducer producer = open()) {
      assertThat(send(producer, List.of(record("key", "fine"), record(null, "without a key"))))
          .containsInstanceOf(InvalidRecordException.class);
      assertThat(send(producer, List.of(record("key", "again")))).isEmpty();
    }
    assertThat(kafka.read(topic)).map(ConsumerRecord::value).endsWith("again");
  }

  private static Optional<Throwable> send(
      FencedProducer producer, List<ProducerRecord<byte[], byte[]>> records)
      throws InterruptedException {
    return producer.send(records, sent -> {});
  }

  private FencedProducer open() {
    Properties settings = new Properties();
    settings.setProperty(ProducerConfig.BOOTSTRAP_SERVERS_CONFIG, kafka.address());
    return FencedProducer.open(settings, "of-" + topic, () -> false);
  }

  private ProducerRecord<byte[], byte[]> record(String key, String value) {
    return new ProducerRecord<>(
        topic, key == null ? null : key.getBytes(UTF_8), value.getBytes(UTF_8));
  }
}
