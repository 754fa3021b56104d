package dev.composite.connectors.kafka;

import dev.composite.config.value.ValueException;
import dev.composite.store.delivery.Outbox;
import dev.composite.store.rows.StoredRow;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * {@code format: changes}: the key is the row's key, and the value says what happened to the row.
 */
record ChangeMessages(TopicWriter writer, MessageLayout layout, Outbox outbox)
    implements RowMessages {

  @Override
  public Map<String, String> send(List<StoredRow> page) {
    Map<String, String> refused = new HashMap<>();
    List<TopicWriter.Outgoing> messages = new ArrayList<>();
    long least = writer.trail().leastVersion();
    for (StoredRow stored : page) {
      StoredRow row = stored.version() < least ? stored.atVersion(least) : stored;
      try {
        TopicWriter.Outgoing whole = layout.of(row);
        messages.add(!row.isRemoved() || writer.fits(whole) ? whole : layout.bareRemoval(row));
      } catch (ValueException unfit) {
        // An earlier version may have been sent, so a removal goes even without its row.
        if (row.isRemoved()) {
          messages.add(layout.bareRemoval(row));
        } else {
          refused.put(row.key(), unfit.reason());
        }
      }
    }
    refused.putAll(writer.write(messages));
    return refused;
  }

  @Override
  public Map<String, String> removeLeftovers(List<String> messageKeys, long version) {
    Map<String, StoredRow> stored = outbox.find(messageKeys);
    return send(
        messageKeys.stream()
            .map(key -> stored.getOrDefault(key, StoredRow.ghost(key, version)))
            .filter(StoredRow::isRemoved)
            .toList());
  }

  @Override
  public void correct(
      Map<String, ConsumerRecord<byte[], byte[]>> found, long sentUpTo, long version) {
    Map<String, StoredRow> stored = outbox.find(found.keySet());
    List<StoredRow> wrong = new ArrayList<>();
    found.forEach(
        (key, message) -> {
          StoredRow row = stored.getOrDefault(key, StoredRow.ghost(key, version));
          long seen = message.value() == null ? 0 : layout.versionOf(message.value());
          boolean isRight =
              Leftovers.isRemoval(key, message.value())
                  ? row.isRemoved()
                  : layout.isOf(row.atVersion(seen), message);
          if (seen > row.version()) {
            writer.trail().raiseVersionsTo(isRight ? seen : seen + 1);
          }
          if (!isRight && (row.version() <= sentUpTo || row.isRemoved())) {
            wrong.add(row);
          }
        });
    send(wrong);
  }
}
