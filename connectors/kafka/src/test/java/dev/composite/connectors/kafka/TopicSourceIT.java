package dev.composite.connectors.kafka;

import dev.composite.config.value.Json;
import dev.composite.servers.KafkaServer;
import dev.composite.testkit.SourceContract;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.BeforeEach;

class TopicSourceIT extends SourceContract implements OnKafka {
  private final Map<String, String> sent = new HashMap<>();
  private KafkaServer kafka;
  private String topic;

  @BeforeEach
  void create() throws Exception {
    kafka = KafkaServer.shared();
    topic = kafka.create(kafka.newName(), 2, Map.of("max.message.bytes", "200000"));
  }

  @Override
  protected String source() {
    return "connection: bus, topic: " + topic;
  }

  @Override
  protected void fill(Map<String, String> rows) throws Exception {
    sent.replaceAll((id, value) -> null);
    rows.forEach((id, name) -> sent.put(id, Json.write(Map.of("id", id, "name", name))));
    kafka.send(
        sent.entrySet().stream()
            .map(row -> new ProducerRecord<>(topic, row.getKey(), row.getValue()))
            .toList());
  }

  /** A topic has no whole read to break off. */
  @Override
  protected boolean breakMidway() {
    return false;
  }

  @Override
  protected Optional<String> byChanges() {
    return Optional.empty();
  }
}
