package dev.composite.connectors.kafka;

import dev.composite.job.deliver.DeliveredTable;
import dev.composite.servers.KafkaServer;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a composite, and the name of a topic to bind it to. */
abstract class BoundTopicRig {
  static final String COPY =
      "key: [code]\ncolumns: [{name: code, from: s.code}, {name: n, from: s.n, type: number}]\n";

  @TempDir Path folder;
  KafkaServer kafka;
  DeliveredTable table;
  String topic;

  @BeforeEach
  void open() throws Exception {
    kafka = KafkaServer.shared();
    topic = kafka.newName();
    table = new DeliveredTable(folder);
  }

  @AfterEach
  void stop() {
    table.close();
  }

  void bind(String properties) throws IOException {
    table.define(kafka.connection("bus"), COPY + bound(properties));
  }

  String bound(String properties) {
    return "bound: [{connection: bus, topic: %s, %s}]\n".formatted(topic, properties);
  }
}
