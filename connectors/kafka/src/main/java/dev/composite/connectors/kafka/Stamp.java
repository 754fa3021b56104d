package dev.composite.connectors.kafka;

import dev.composite.packed.Packer;
import dev.composite.packed.Unpacker;
import java.util.Comparator;

/** When an edit of a row was made, to order it against edits that came by other routes. */
record Stamp(String route, int partition, long offset, long timestamp, boolean hasRow) {
  /** A row that moves to another message key is removed and sent in the same millisecond. */
  private static final Comparator<Stamp> BETWEEN_PARTITIONS =
      Comparator.comparingLong(Stamp::timestamp)
          .thenComparing(Stamp::hasRow)
          .thenComparingInt(Stamp::partition);

  static Stamp of(Edit edit) {
    boolean hasRow = edit.kind() == Edit.Kind.UPSERT;
    return new Stamp(edit.route(), edit.partition(), edit.offset(), edit.timestamp(), hasRow);
  }

  /** One route's edits arrive in order. */
  boolean isBefore(Stamp last) {
    if (route.equals(last.route)) {
      return false;
    }
    return partition == last.partition
        ? offset < last.offset
        : BETWEEN_PARTITIONS.compare(this, last) < 0;
  }

  Packer write(Packer packer) {
    packer.writeText(route);
    packer.writeLong(partition);
    packer.writeLong(offset);
    packer.writeLong(timestamp);
    packer.writeBoolean(hasRow);
    return packer;
  }

  static Stamp read(Unpacker unpacker) {
    return new Stamp(
        unpacker.readText(),
        unpacker.readInt(),
        unpacker.readLong(),
        unpacker.readLong(),
        unpacker.readBoolean());
  }
}
