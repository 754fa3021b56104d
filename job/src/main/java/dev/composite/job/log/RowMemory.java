package dev.composite.job.log;

import static java.util.Objects.requireNonNull;

import dev.composite.config.value.Value;
import dev.composite.operators.state.CachedShelf;
import dev.composite.packed.Packed;
import dev.composite.packed.Packer;
import dev.composite.packed.Unpacker;
import java.util.List;
import java.util.Optional;

/**
 * What is kept about one logged table's rows. Each entry has the generation that wrote it, so a
 * snapshot or a truncation voids them all at once. The keys and the entries are a stored format.
 */
final class RowMemory {
  /** Each is a letter in the keys of its entries. */
  enum Section {
    GENERATION('g'),
    ROW('r'),
    COPIES('c'),
    CLAIM('l'),
    LATEST_CLAIM('h');

    private final char letter;

    Section(char letter) {
      this.letter = letter;
    }
  }

  private final CachedShelf shelf;
  private final String prefix;
  private long generation;

  RowMemory(CachedShelf shelf, int source) {
    this.shelf = shelf;
    prefix = source + "/";
    select(Section.GENERATION, "");
    Packed stored = shelf.value();
    generation = stored == null ? 0 : stored.unpack().readLong();
  }

  /** It counts from 1. */
  long generation() {
    return generation;
  }

  void beginGeneration() {
    generation++;
    put(Section.GENERATION, "", List.of());
  }

  /** Frees what earlier generations have left. */
  void sweep() {
    if (generation > 1) {
      shelf.forEachKey(
          key -> {
            if (key.startsWith(prefix)
                && requireNonNull(shelf.value()).unpack().readLong() != generation) {
              shelf.setValue(null);
            }
          });
    }
  }

  Optional<List<Value>> get(Section section, String key) {
    select(section, key);
    return Optional.ofNullable(shelf.value())
        .map(Packed::unpack)
        .filter(entry -> entry.readLong() == generation)
        .map(Unpacker::readValues);
  }

  void put(Section section, String key, List<Value> values) {
    Packer packer = new Packer();
    packer.writeLong(generation);
    packer.writeValues(values);
    select(section, key);
    shelf.setValue(packer.pack());
  }

  void remove(Section section, String key) {
    select(section, key);
    shelf.setValue(null);
  }

  private void select(Section section, String key) {
    shelf.select(prefix + section.letter + key);
  }
}
