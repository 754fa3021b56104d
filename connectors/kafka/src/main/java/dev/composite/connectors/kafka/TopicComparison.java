package dev.composite.connectors.kafka;

import dev.composite.config.value.Keys;
import dev.composite.config.value.ValueException;
import dev.composite.job.deliver.Difference;
import dev.composite.job.deliver.Verification;
import dev.composite.spi.ConnectorException;
import dev.composite.store.rows.StoredRow;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Compares the rows that a reader of a bound topic ends with, and those of the store. */
final class TopicComparison {
  /** A larger table is compared a share of its keys at a time, to bound the memory. */
  private static final int KEYS_IN_A_PASS = 500_000;

  private record Held(String hash, long version, boolean isOwn) {}

  private final Broker broker;
  private final MessageLayout layout;
  private final Verification verification;
  private final OwnMessages own;
  private final long passes;

  TopicComparison(Broker broker, MessageLayout layout, Verification verification) {
    this.broker = broker;
    this.layout = layout;
    this.verification = verification;
    own = new OwnMessages(verification.plan().id());
    passes = 1 + verification.outbox().checksum().rows() / KEYS_IN_A_PASS;
  }

  void run() {
    for (int pass = 0; pass < passes; pass++) {
      compareShare(pass);
    }
  }

  private void compareShare(int share) {
    Map<String, Held> held = read(share);
    try (Stream<StoredRow> rows = verification.outbox().all()) {
      rows.forEach(row -> compare(row, held, share));
    }
    held.forEach(
        (key, message) -> {
          if (message.isOwn()) {
            report(Difference.extra(key, message.version()));
          }
        });
  }

  private void compare(StoredRow row, Map<String, Held> held, int share) {
    try {
      String key = layout.keyOf(row);
      if (!isIn(share, key)) {
        return;
      }
      Held message = held.remove(key);
      if (message == null) {
        report(Difference.missing(row.key()));
      } else if (!hash(layout.valueOf(row.atVersion(message.version())).get())
          .equals(message.hash())) {
        report(Difference.changed(row.key(), List.of(), message.version()));
      }
    } catch (ValueException refused) {
      // No message can hold it, so it is listed as not delivered.
    }
  }

  private Map<String, Held> read(int share) {
    Map<String, Held> held = new HashMap<>();
    if (broker.describe().isPresent()
        && !TopicScan.ofAll(broker)
            .read(page -> page.forEach(record -> apply(record, held, share)))) {
      throw ConnectorException.misconfigured(
          "Connection `%s` may not read the topic `%s`. Grant it Read there."
              .formatted(broker.connection(), broker.topic()));
    }
    return held;
  }

  private void apply(ConsumerRecord<byte[], byte[]> record, Map<String, Held> held, int share) {
    if (!own.include(record) && !OwnMessages.isOfNoComposite(record)) {
      return;
    }
    String key = KeyText.of(record.key());
    if (Leftovers.isRemoval(key, record.value())) {
      held.remove(key);
    } else if (isIn(share, key)) {
      long version = layout.versionOf(record.value());
      held.put(key, new Held(hash(record.value()), version, own.include(record)));
    }
  }

  private boolean isIn(int share, String key) {
    return Math.floorMod(key.hashCode(), passes) == share;
  }

  private void report(Difference difference) {
    verification.differences().accept(difference);
  }

  private static String hash(byte[] value) {
    return Keys.sha256(new String(value, StandardCharsets.ISO_8859_1));
  }
}
