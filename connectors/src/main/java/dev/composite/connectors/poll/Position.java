package dev.composite.connectors.poll;

import dev.composite.operators.codec.Packer;
import dev.composite.operators.codec.Unpacker;
import java.util.List;

/**
 * How far one source has been applied.
 *
 * @param cursor says what has been read, to the source's own poller; nothing before the first read
 * @param reads the number of the last read that was begun
 * @param loaded whether that read was applied to its end
 */
record Position(String cursor, long reads, boolean loaded, List<String> fields) {
  static final Position START = new Position("", 0, false, List.of());

  Position beginningRead() {
    return new Position(cursor, reads + 1, false, fields);
  }

  void write(Packer packer) {
    packer.writeText(cursor);
    packer.writeLong(reads);
    packer.writeBoolean(loaded);
    packer.writeTexts(fields);
  }

  static Position read(Unpacker unpacker) {
    return new Position(
        unpacker.readText(), unpacker.readLong(), unpacker.readBoolean(), unpacker.readTexts());
  }
}
