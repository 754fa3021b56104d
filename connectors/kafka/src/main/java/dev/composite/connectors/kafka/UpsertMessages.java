package dev.composite.connectors.kafka;

import dev.composite.config.value.ValueException;
import dev.composite.store.delivery.MessageKeys;
import dev.composite.store.delivery.Outbox;
import dev.composite.store.rows.StoredRow;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * {@code format: upsert}: the value is the flat row or a tombstone, and the key an object of the
 * key columns. Readers compare those as they are written, while a row keeps its key when {@code
 * P-1} becomes {@code p-1}. So the store remembers each row's message key, and an old one gets its
 * tombstone.
 */
final class UpsertMessages implements RowMessages {
  private final TopicWriter writer;
  private final MessageLayout layout;
  private final MessageKeys claimed;
  private final Leftovers leftovers;
  private final Outbox outbox;

  UpsertMessages(
      TopicWriter writer,
      MessageLayout layout,
      MessageKeys claimed,
      Leftovers leftovers,
      Outbox outbox) {
    this.writer = writer;
    this.layout = layout;
    this.claimed = claimed;
    this.leftovers = leftovers;
    this.outbox = outbox;
  }

  @Override
  public Map<String, String> send(List<StoredRow> page) {
    Map<String, String> refused = new HashMap<>();
    List<TopicWriter.Outgoing> upserts = new ArrayList<>();
    for (StoredRow row : page) {
      if (!row.isRemoved()) {
        try {
          upserts.add(layout.of(row));
        } catch (ValueException unfit) {
          refused.put(row.key(), unfit.reason());
        }
      }
    }
    Map<String, String> before = claimed.ownedBy(page.stream().map(StoredRow::key).toList());
    Map<String, String> now = new HashMap<>();
    upserts.forEach(message -> now.put(message.key(), message.about()));
    Map<String, String> claims = new HashMap<>(now);
    claims.entrySet().removeAll(before.entrySet());
    synchronized (this) {
      claimed.claim(claims);
    }
    refused.putAll(writer.write(upserts));
    Map<String, String> outdated = new HashMap<>(before);
    outdated.keySet().removeAll(now.keySet());
    outdated.values().removeAll(refused.keySet());
    if (!outdated.isEmpty()) {
      refused.putAll(retire(outdated));
    }
    return refused;
  }

  /**
   * Removes message keys that their rows no longer have, unless another shard has claimed one
   * since. A refused tombstone keeps its claim and lists its row, and so is tried again.
   */
  private synchronized Map<String, String> retire(Map<String, String> owners) {
    owners.entrySet().retainAll(claimed.ownedBy(Set.copyOf(owners.values())).entrySet());
    Map<String, String> refused = writeTombstones(owners.keySet(), owners::get);
    owners.values().removeAll(refused.keySet());
    claimed.release(owners.keySet());
    return refused;
  }

  /** A leftover that a row has claimed since is no longer among them. */
  @Override
  public Map<String, String> removeLeftovers(List<String> messageKeys, long version) {
    return writeTombstones(messageKeys, key -> key);
  }

  @Override
  public void correct(
      Map<String, ConsumerRecord<byte[], byte[]>> found, long sentUpTo, long version) {
    Map<String, String> owners = claimed.ownersOf(found.keySet());
    Map<String, StoredRow> stored = outbox.find(Set.copyOf(owners.values()));
    Map<String, StoredRow> wrong = new HashMap<>();
    List<String> unowned = new ArrayList<>();
    found.forEach(
        (key, message) -> {
          StoredRow row = stored.get(owners.get(key));
          if (row == null && message.value() != null) {
            unowned.add(key);
          } else if (row != null && row.version() <= sentUpTo && !layout.isOf(row, message)) {
            wrong.put(row.key(), row);
          }
        });
    send(List.copyOf(wrong.values()));
    // A row that is yet to be sent may claim one, and must not be removed meanwhile.
    leftovers.add(unowned);
  }

  private Map<String, String> writeTombstones(
      Collection<String> keys, UnaryOperator<String> owner) {
    return writer.write(
        keys.stream().map(key -> new TopicWriter.Outgoing(owner.apply(key), key, null)).toList());
  }
}
