package dev.composite.operators.source;

import dev.composite.operators.flow.SourceContent;
import dev.composite.operators.flow.SourceEvent;
import dev.composite.packed.Packed;
import dev.composite.packed.Packer;
import dev.composite.packed.Unpacker;
import org.jspecify.annotations.Nullable;

/**
 * What a source's table holds under one key.
 *
 * @param copies how many identical rows there are; only a source without a key has more than one
 * @param read the last whole read that had the key
 * @param sightings how often that read had it
 */
record HeldRow(Packed content, int copies, long read, int sightings) {
  static final HeldRow NONE =
      new HeldRow(SourceContent.PACKED_NOTHING, 0, SourceEvent.Upsert.CHANGE, 0);

  HeldRow after(SourceEvent.Upsert upsert, boolean keyed) {
    if (upsert.read() == SourceEvent.Upsert.CHANGE) {
      boolean removed = upsert.content().equals(SourceContent.PACKED_NOTHING);
      return removed ? NONE : new HeldRow(upsert.content(), 1, upsert.read(), 1);
    }
    int seen = upsert.read() == read ? sightings + 1 : 1;
    return new HeldRow(upsert.content(), keyed ? 1 : Math.max(copies, seen), upsert.read(), seen);
  }

  /** The copies that a read has had so far. */
  int confirmedBy(long wholeRead) {
    return wholeRead == read ? Math.min(copies, sightings) : 0;
  }

  HeldRow afterEndOf(long wholeRead) {
    int confirmed = confirmedBy(wholeRead);
    return confirmed == 0 ? NONE : new HeldRow(content, confirmed, read, sightings);
  }

  Packed pack() {
    Packer packer = new Packer();
    packer.writePacked(content);
    packer.writeLong(copies);
    packer.writeLong(read);
    packer.writeLong(sightings);
    return packer.pack();
  }

  static HeldRow unpack(@Nullable Packed packed) {
    if (packed == null) {
      return NONE;
    }
    Unpacker unpacker = packed.unpack();
    return new HeldRow(
        unpacker.readPacked(), unpacker.readInt(), unpacker.readLong(), unpacker.readInt());
  }
}
