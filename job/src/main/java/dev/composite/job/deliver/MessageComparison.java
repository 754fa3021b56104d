package dev.composite.job.deliver;

import dev.composite.config.value.Keys;
import dev.composite.config.value.ValueException;
import dev.composite.job.deliver.Difference.DifferenceKind;
import dev.composite.spi.MessageReader;
import dev.composite.spi.TargetMessage;
import dev.composite.spi.TargetRow;
import dev.composite.store.delivery.Outbox;
import dev.composite.store.rows.StoredRow;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares the rows that a reader of a target's messages ends with, and the outbox's pass. */
record MessageComparison(MessageReader reader, MappedRows rows, Outbox outbox) {
  /** A larger table is compared a share of its keys at a time, to bound the memory. */
  private static final int KEYS_IN_A_SHARE = 500_000;

  private record LastMessage(String hash, long version, boolean isOwn) {
    Difference as(String key, DifferenceKind kind) {
      return new Difference(key, kind, List.of(), version);
    }
  }

  void report(Consumer<Difference> differences) {
    long shares = 1 + outbox.rowCount() / KEYS_IN_A_SHARE;
    for (long number = 0; number < shares; number++) {
      long share = number;
      report(key -> Math.floorMod(key.hashCode(), shares) == share, differences);
    }
  }

  private void report(Predicate<String> share, Consumer<Difference> differences) {
    Map<String, LastMessage> held = new HashMap<>();
    reader.scan(share, message -> held.compute(message.key(), (key, earlier) -> last(message)));
    try (Stream<StoredRow> stored = outbox.all()) {
      stored.forEach(row -> compare(rows.toTarget(row), share, held, differences));
    }
    held.values().removeIf(message -> !message.isOwn());
    held.forEach((key, message) -> differences.accept(message.as(key, DifferenceKind.EXTRA)));
  }

  private static @Nullable LastMessage last(TargetMessage message) {
    return message.removed()
        ? null
        : new LastMessage(Keys.sha256(message.content()), message.version(), message.isOwn());
  }

  /** Takes the row's message out of those that are held. */
  private void compare(
      TargetRow row,
      Predicate<String> share,
      Map<String, LastMessage> held,
      Consumer<Difference> differences) {
    try {
      String key = reader.keyOf(row);
      LastMessage message = held.remove(key);
      if (message == null && share.test(key)) {
        differences.accept(Difference.missing(row.key()));
      } else if (message != null
          && !Keys.sha256(reader.contentOf(row.atVersion(message.version())))
              .equals(message.hash())) {
        differences.accept(message.as(row.key(), DifferenceKind.CHANGED));
      }
    } catch (ValueException refused) {
      // No message can hold it, so it is listed as not delivered.
    }
  }
}
