package dev.composite.spi.flink;

import dev.composite.config.plan.Origin;
import dev.composite.spi.RawRecord;
import java.util.Optional;
import java.util.function.Supplier;

/** What a reader of a {@link StreamSource} emits. Times are milliseconds since 1970. */
public sealed interface StreamEvent {
  /**
   * One message.
   *
   * @param key as text; nothing if it has none
   * @param keyFields if the key is a record
   * @param value for a tombstone, a bad record whose problem is {@link RawRecord#NULL}
   */
  record KeyedMessage(
      int partition,
      long offset,
      long timestamp,
      String key,
      Optional<RawRecord> keyFields,
      RawRecord value)
      implements StreamEvent {
    /** The place to give a value. It is stored, as the key of a bad record. */
    public static Supplier<String> place(Origin stream, int partition, long offset) {
      return () -> stream.location() + " partition " + partition + " offset " + offset;
    }
  }

  /**
   * How one of the reader's partitions stood at a moment. It comes ahead of the partition's first
   * message, and then at each poll of the stream's metadata.
   *
   * @param partitions how many the stream has
   * @param position the offset from which the reader goes on
   * @param waiting whether the reader had caught up, and had no message at hand
   * @param deletes whether old messages go, even a key's latest
   * @param tombstoneMillis how long compaction leaves a tombstone; for ever, if there is none
   */
  record PartitionStatus(
      int partition,
      int partitions,
      long at,
      long beginning,
      long position,
      long end,
      boolean waiting,
      boolean deletes,
      long tombstoneMillis)
      implements StreamEvent {}

  /**
   * How the reader stands from here on. Nothing is published until every reader has caught up.
   *
   * @param caughtUp whether it has passed the offsets at which its partitions ended when it started
   * @param problem why it cannot read on, or nothing
   * @param truncated whether retention has deleted the beginning of a partition
   * @param replaced whether it is now another stream of the same name
   */
  record ReaderStatus(boolean caughtUp, String problem, boolean truncated, boolean replaced)
      implements StreamEvent {
    public static final ReaderStatus AT_FIRST = new ReaderStatus(false, "", false, false);
  }
}
