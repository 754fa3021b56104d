package dev.composite.job.deliver;

import dev.composite.config.value.Keys;
import dev.composite.config.value.ValueException;
import dev.composite.spi.MessageReader;
import dev.composite.spi.TargetRow;
import dev.composite.store.delivery.Outbox;
import dev.composite.store.rows.StoredRow;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Compares the rows that a reader of a target's messages ends with, and the outbox's pass. */
record MessageComparison(MessageReader reader, MappedRows rows, Outbox outbox) {
  /** A larger table is compared a share of its keys at a time, to bound the memory. */
  private static final int KEYS_IN_A_SHARE = 500_000;

  private record LastMessage(String hash, long version, boolean isOwn) {}

  void report(Consumer<Difference> differences) {
    long shares = 1 + outbox.checksum().rows() / KEYS_IN_A_SHARE;
    for (long number = 0; number < shares; number++) {
      long share = number;
      report(key -> Math.floorMod(key.hashCode(), shares) == share, differences);
    }
  }

  private void report(Predicate<String> share, Consumer<Difference> differences) {
    Map<String, LastMessage> held = read(share);
    try (Stream<StoredRow> stored = outbox.all()) {
      stored.forEach(row -> compare(rows.toTarget(row), share, held).ifPresent(differences));
    }
    held.forEach(
        (key, message) -> {
          if (message.isOwn()) {
            differences.accept(Difference.extra(key, message.version()));
          }
        });
  }

  private Map<String, LastMessage> read(Predicate<String> share) {
    Map<String, LastMessage> held = new HashMap<>();
    reader.scan(
        share,
        message -> {
          if (message.removed()) {
            held.remove(message.key());
          } else {
            String hash = Keys.sha256(message.content());
            held.put(message.key(), new LastMessage(hash, message.version(), message.isOwn()));
          }
        });
    return held;
  }

  /** Takes the row's message out of those that are held. */
  private Optional<Difference> compare(
      TargetRow row, Predicate<String> share, Map<String, LastMessage> held) {
    try {
      String key = reader.keyOf(row);
      if (!share.test(key)) {
        return Optional.empty();
      }
      LastMessage message = held.remove(key);
      if (message == null) {
        return Optional.of(Difference.missing(row.key()));
      }
      return Keys.sha256(reader.contentOf(row.atVersion(message.version()))).equals(message.hash())
          ? Optional.empty()
          : Optional.of(Difference.changed(row.key(), List.of(), message.version()));
    } catch (ValueException refused) {
      return Optional.empty(); // No message can hold it, so it is listed as not delivered.
    }
  }
}
