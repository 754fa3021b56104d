package dev.composite.connectors.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.composite.spi.ActivityTarget;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Writes the messages of an activity topic. */
record ActivityMessages(TopicWriter writer) implements ActivityTarget.ActivityWriter {
  @Override
  public Map<String, String> write(Map<String, String> messages) {
    List<TopicWriter.Outgoing> all = new ArrayList<>();
    messages.forEach((key, value) -> all.add(TopicWriter.Outgoing.ofText(key, key, value)));
    Map<String, String> refused = writer.write(all);
    writer.positions().save();
    return refused;
  }

  @Override
  public String incarnation() {
    return writer.topicId();
  }

  @Override
  public void probe() {
    writer.probe();
  }

  @Override
  public boolean hasLostMessages() {
    return writer.positions().isLost();
  }

  @Override
  public void restart() {
    writer.positions().restart();
  }

  @Override
  public void strays(Consumer<Map<String, String>> pages) {
    writer.positions().checkStrays(strays -> pages.accept(textsOf(strays)));
  }

  @Override
  public void close() {
    writer.close();
  }

  private static Map<String, String> textsOf(Map<String, ConsumerRecord<byte[], byte[]>> records) {
    Map<String, String> texts = new HashMap<>();
    records.forEach(
        (key, record) ->
            texts.put(key, record.value() == null ? "" : new String(record.value(), UTF_8)));
    return texts;
  }
}
