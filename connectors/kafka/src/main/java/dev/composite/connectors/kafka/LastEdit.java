package dev.composite.connectors.kafka;

import dev.composite.packed.Packed;
import dev.composite.packed.Packer;
import dev.composite.packed.Unpacker;
import org.jspecify.annotations.Nullable;

/**
 * What the {@link Changelog} remembers of a route.
 *
 * @param key of its row; nothing if it has none
 * @param fields as in an {@link Edit}
 * @param listsBadRecord whether its last message was bad
 * @param createdAs on a route by message key, the key with which its row was created, or {@link
 *     #SEVERAL}; else nothing
 */
record LastEdit(
    int partition,
    long timestamp,
    String key,
    String fields,
    boolean listsBadRecord,
    String createdAs) {
  static final LastEdit NONE = new LastEdit(-1, Long.MIN_VALUE, "", "", false, "");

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
  boolean supersedes(Edit edit) {
    boolean sameRow =
        key.isEmpty()
            || key.equals(edit.key())
            || edit.kind() != Edit.Kind.UPSERT
            || identifiesRow();
    return sameRow
        && edit.partition() != partition
        && (edit.timestamp() < timestamp
            || (edit.timestamp() == timestamp && edit.partition() < partition));
  }

  /** A create of a second row shows a shared message key, unless it is the first one replayed. */
  LastEdit afterUpsert(Edit edit) {
    String created;
    if (!edit.isByMessageKey() || isShared() || (edit.mayMove() && !key.isEmpty())) {
      created = createdAs;
    } else if (key.isEmpty() || key.equals(edit.key()) || createdAs.equals(edit.key())) {
      created = edit.key();
    } else {
      created = SEVERAL;
    }
    return new LastEdit(
        edit.partition(), edit.timestamp(), edit.key(), edit.fields(), false, created);
  }

  LastEdit afterBadRecord(Edit edit, String rowKey) {
    String kept = edit.fields().isEmpty() ? fields : edit.fields();
    return new LastEdit(partition, timestamp, rowKey, kept, true, createdAs);
  }

  LastEdit afterRemoval(Edit edit) {
    return new LastEdit(edit.partition(), edit.timestamp(), "", "", false, createdAs);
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

  static LastEdit unpack(@Nullable Packed packed) {
    if (packed == null) {
      return NONE;
    }
    Unpacker unpacker = packed.unpack();
    return new LastEdit(
        unpacker.readInt(),
        unpacker.readLong(),
        unpacker.readText(),
        unpacker.readText(),
        unpacker.readBoolean(),
        unpacker.hasMore() ? unpacker.readText() : "");
  }
}
