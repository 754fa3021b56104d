package dev.composite.connectors.kafka;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.composite.spi.ConnectorException;
import dev.composite.spi.MessageReader;
import dev.composite.spi.TargetMessage;
import dev.composite.spi.TargetRow;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Reads a bound topic's messages back. */
record TopicRowReader(Broker broker, MessageLayout layout, OwnMessages own)
    implements MessageReader {

  @Override
  public String keyOf(TargetRow row) {
    return layout.keyOf(row);
  }

  @Override
  public String contentOf(TargetRow row) {
    return new String(layout.valueOf(row).get(), ISO_8859_1);
  }

  @Override
  public void scan(Predicate<String> keys, Consumer<TargetMessage> messages) {
    Consumer<List<ConsumerRecord<byte[], byte[]>>> pages =
        page ->
            page.stream()
                .filter(record -> own.include(record) || OwnMessages.isOfNoComposite(record))
                .filter(record -> keys.test(KeyText.of(record.key())))
                .map(this::describe)
                .forEach(messages);
    if (broker.describe().isPresent() && !TopicScan.ofAll(broker).read(pages)) {
      throw ConnectorException.misconfigured(
          "Connection `%s` may not read the topic `%s`. Grant it Read there."
              .formatted(broker.connection(), broker.topic()));
    }
  }

  TargetMessage describe(ConsumerRecord<byte[], byte[]> record) {
    String key = KeyText.of(record.key());
    byte[] value = record.value();
    return new TargetMessage(
        key,
        value == null ? 0 : layout.versionOf(value),
        MessageLayout.isRemoval(key, value),
        value == null ? "" : new String(value, ISO_8859_1),
        own.include(record));
  }

  @Override
  public void close() {
    broker.close();
  }
}
