package dev.composite.connectors.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.composite.connectors.kafka.TopicWriter.Outgoing;
import dev.composite.spi.ActivityTarget;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.utils.Bytes;

/** Writes the messages of an activity topic. */
record ActivityMessages(TopicWriter writer) implements ActivityTarget.ActivityWriter {
  @Override
  public Map<String, String> write(Map<String, String> messages) {
    List<Outgoing> all = new ArrayList<>();
    messages.forEach(
        (key, value) -> all.add(new Outgoing(key, key, Bytes.wrap(value.getBytes(UTF_8)))));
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
