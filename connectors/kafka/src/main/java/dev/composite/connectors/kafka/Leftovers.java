package dev.composite.connectors.kafka;

import dev.composite.connectors.avro.AvroRows;
import dev.composite.store.delivery.MessageKeys;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The live messages of a composite in a topic that the store knows nothing of, as after {@code
 * composite delete}. They are noted in the store, so that neither their number nor a crash matters.
 */
final class Leftovers {
  private static final Logger LOG = LoggerFactory.getLogger(Leftovers.class);
  private static final String NO_ROW = "";

  private final MessageKeys claimed;

  /** An earlier task may have noted some. */
  private boolean mayHaveAny = true;

  Leftovers(MessageKeys claimed) {
    this.claimed = claimed;
  }

  /**
   * Reads the topic to its end. A restored topic may end in a transaction that is still open, and
   * that the next commit completes, so any key in that part may be live. A client that may only
   * write the topic finds nothing.
   */
  void find(Broker broker, String composite) {
    OwnMessages own = new OwnMessages(composite);
    TopicScan settled = TopicScan.ofAll(broker);
    boolean wasRead =
        settled.read(page -> note(own.among(page)))
            && settled.unsettledRest().read(page -> add(keysOf(own.among(page))));
    if (!wasRead) {
      LOG.warn(
          "{}: the topic {} may not be read, so any messages of an earlier store stay in it",
          composite,
          broker.topic());
    }
  }

  static boolean isRemoval(String key, byte @Nullable [] value) {
    return value == null
        || (!KeyText.isRecord(key) && (JsonEncoding.isRemoval(value) || AvroRows.isRemoval(value)));
  }

  long count() {
    return claimed.countOwnedBy(NO_ROW);
  }

  void add(Collection<String> keys) {
    claimed.claim(keys.stream().collect(Collectors.toMap(key -> key, key -> NO_ROW)));
    mayHaveAny |= !keys.isEmpty();
  }

  /** Hands over those that no row has claimed, a page at a time, and forgets them. */
  void drain(Consumer<List<String>> remove) {
    while (mayHaveAny) {
      List<String> page = claimed.pageOwnedBy(NO_ROW);
      if (page.isEmpty()) {
        mayHaveAny = false;
      } else {
        remove.accept(page);
        claimed.release(page);
      }
    }
  }

  private void note(List<ConsumerRecord<byte[], byte[]>> records) {
    Set<String> live = new HashSet<>();
    Set<String> removed = new HashSet<>();
    for (ConsumerRecord<byte[], byte[]> record : records) {
      String key = KeyText.of(record.key());
      if (isRemoval(key, record.value())) {
        live.remove(key);
        removed.add(key);
      } else {
        live.add(key);
      }
    }
    claimed.release(removed);
    add(live);
  }

  private static Set<String> keysOf(List<ConsumerRecord<byte[], byte[]>> records) {
    return records.stream().map(record -> KeyText.of(record.key())).collect(Collectors.toSet());
  }
}
