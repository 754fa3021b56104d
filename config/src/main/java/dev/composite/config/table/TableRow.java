package dev.composite.config.table;

import dev.composite.packed.Packer;
import dev.composite.packed.Unpacker;

/**
 * A computed row.
 *
 * @param cells the cells that are not empty, as a JSON object, with those that have failed
 * @param winnerSources a bit for each source that the winning row has
 * @param allSources a bit for each source that has any row in this one
 */
public record TableRow(String cells, long winnerSources, long allSources) {
  public static TableRow read(Unpacker unpacker) {
    return new TableRow(unpacker.readText(), unpacker.readLong(), unpacker.readLong());
  }

  /** State and the store's log both hold these bytes. */
  public void write(Packer packer) {
    packer.writeText(cells);
    packer.writeLong(winnerSources);
    packer.writeLong(allSources);
  }
}
