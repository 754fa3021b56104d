package dev.composite.job.stream;

import dev.composite.packed.Packer;
import dev.composite.packed.Unpacker;
import java.util.Comparator;

/** When a mutation of a row was made, to order it against mutations that came by other routes. */
record Stamp(String route, int partition, long offset, long timestamp, boolean hasRow) {
  /** A row that moves to another message key is removed and sent in the same millisecond. */
  private static final Comparator<Stamp> BETWEEN_PARTITIONS =
      Comparator.comparingLong(Stamp::timestamp)
          .thenComparing(Stamp::hasRow)
          .thenComparingInt(Stamp::partition);

  static Stamp of(Mutation mutation) {
    boolean hasRow = mutation.effect() == Mutation.Effect.UPSERT;
    return new Stamp(
        mutation.route(), mutation.partition(), mutation.offset(), mutation.timestamp(), hasRow);
  }

  /** One route's mutations arrive in order. */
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
