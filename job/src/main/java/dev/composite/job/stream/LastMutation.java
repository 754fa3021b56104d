package dev.composite.job.stream;

import dev.composite.packed.Packed;
import dev.composite.packed.Packer;
import dev.composite.packed.Unpacker;
import org.jspecify.annotations.Nullable;

/**
 * What the {@link Changelog} remembers of a route.
 *
 * @param key of its row; nothing if it has none
 * @param fields as in a {@link Mutation}
 * @param listsBadRecord whether its last message was bad
 * @param createdAs on a route by message key, the key with which its row was created, or {@link
 *     #SEVERAL}; else nothing
 */
record LastMutation(
    int partition,
    long timestamp,
    String key,
    String fields,
    boolean listsBadRecord,
    String createdAs) {
  static final LastMutation NONE = new LastMutation(-1, Long.MIN_VALUE, "", "", false, "");

  /** Rows share the message key, as under {@code message.key.columns}, so it finds none of them. */
  static final String SEVERAL = "several";

  boolean isShared() {
    return createdAs.equals(SEVERAL);
  }

  /** Whether the route's message key stands for one row, which may have been deleted since. */
  boolean identifiesRow() {
    return !createdAs.isEmpty() && !isShared();
  }

  /**
   * Within a partition the later message stands. A key moves to another when partitions are added,
   * and there only the timestamps tell the order. Rows that just share a message key do not
   * compete.
   */
  boolean supersedes(Mutation mutation) {
    boolean sameRow =
        key.isEmpty()
            || key.equals(mutation.key())
            || mutation.effect() != Mutation.Effect.UPSERT
            || identifiesRow();
    return sameRow
        && mutation.partition() != partition
        && (mutation.timestamp() < timestamp
            || (mutation.timestamp() == timestamp && mutation.partition() < partition));
  }

  /** A create of a second row shows a shared message key, unless it is the first one replayed. */
  LastMutation afterUpsert(Mutation mutation) {
    String created;
    if (!mutation.isByMessageKey() || isShared() || (mutation.mayMove() && !key.isEmpty())) {
      created = createdAs;
    } else if (key.isEmpty() || key.equals(mutation.key()) || createdAs.equals(mutation.key())) {
      created = mutation.key();
    } else {
      created = SEVERAL;
    }
    return new LastMutation(
        mutation.partition(),
        mutation.timestamp(),
        mutation.key(),
        mutation.fields(),
        false,
        created);
  }

  LastMutation afterBadRecord(Mutation mutation, String rowKey) {
    String kept = mutation.fields().isEmpty() ? fields : mutation.fields();
    return new LastMutation(partition, timestamp, rowKey, kept, true, createdAs);
  }

  LastMutation afterRemoval(Mutation mutation) {
    return new LastMutation(mutation.partition(), mutation.timestamp(), "", "", false, createdAs);
  }

  Packed pack() {
    Packer packer = new Packer();
    packer.writeLong(partition);
    packer.writeLong(timestamp);
    packer.writeText(key);
    packer.writeText(fields);
    packer.writeBoolean(listsBadRecord);
    if (!createdAs.isEmpty()) {
      packer.writeText(createdAs);
    }
    return packer.pack();
  }

  static LastMutation unpack(@Nullable Packed packed) {
    if (packed == null) {
      return NONE;
    }
    Unpacker unpacker = packed.unpack();
    return new LastMutation(
        unpacker.readInt(),
        unpacker.readLong(),
        unpacker.readText(),
        unpacker.readText(),
        unpacker.readBoolean(),
        unpacker.hasMore() ? unpacker.readText() : "");
  }
}
