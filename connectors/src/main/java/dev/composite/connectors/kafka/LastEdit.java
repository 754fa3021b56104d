package dev.composite.connectors.kafka;

import dev.composite.operators.codec.Packed;
import dev.composite.operators.codec.Packer;
import dev.composite.operators.codec.Unpacker;
import org.jspecify.annotations.Nullable;

/**
 * What the {@link Changelog} remembers of a route.
 *
 * @param key of its row; nothing if it has none
 * @param fields as in an {@link Edit}
 * @param listsBadRecord whether its last message was bad
 */
record LastEdit(int partition, long timestamp, String key, String fields, boolean listsBadRecord) {
  static final LastEdit NONE = new LastEdit(-1, Long.MIN_VALUE, "", "", false);

  /**
   * Within a partition the later message stands. A key moves to another when partitions are added,
   * and there only the timestamps tell the order. Rows that just share a message key do not
   * compete.
   */
  boolean supersedes(Edit edit) {
    boolean sameRow = key.isEmpty() || key.equals(edit.key()) || edit.kind() != Edit.Kind.UPSERT;
    return sameRow
        && edit.partition() != partition
        && (edit.timestamp() < timestamp
            || (edit.timestamp() == timestamp && edit.partition() < partition));
  }

  Packed pack() {
    Packer packer = new Packer();
    packer.writeLong(partition);
    packer.writeLong(timestamp);
    packer.writeText(key);
    packer.writeText(fields);
    packer.writeBoolean(listsBadRecord);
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
        unpacker.readBoolean());
  }
}
