package dev.composite.job.log;

import static java.util.Objects.requireNonNull;

import dev.composite.config.value.Value;
import dev.composite.operators.state.StateCache;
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
  enum KeyPrefix {
    GENERATION('g'),
    ROW('r'),
    COPIES('c'),
    CLAIM('l'),
    LATEST_CLAIM('h');

    private final char letter;

    KeyPrefix(char letter) {
      this.letter = letter;
    }
  }

  private final StateCache keyedState;
  private final String prefix;
  private long generation;

  RowMemory(StateCache keyedState, int source) {
    this.keyedState = keyedState;
    prefix = source + "/";
    select(KeyPrefix.GENERATION, "");
    Packed stored = keyedState.value();
    generation = stored == null ? 0 : stored.unpack().readLong();
  }

  /** It counts from 1. */
  long generation() {
    return generation;
  }

  void beginGeneration() {
    generation++;
    put(KeyPrefix.GENERATION, "", List.of());
  }

  /** Frees what earlier generations have left. */
  void sweep() {
    if (generation > 1) {
      keyedState.forEachKey(
          key -> {
            if (key.startsWith(prefix)
                && requireNonNull(keyedState.value()).unpack().readLong() != generation) {
              keyedState.setValue(null);
            }
          });
    }
  }

  Optional<List<Value>> get(KeyPrefix section, String key) {
    select(section, key);
    return Optional.ofNullable(keyedState.value())
        .map(Packed::unpack)
        .filter(entry -> entry.readLong() == generation)
        .map(Unpacker::readValues);
  }

  void put(KeyPrefix section, String key, List<Value> values) {
    Packer packer = new Packer();
    packer.writeLong(generation);
    packer.writeValues(values);
    select(section, key);
    keyedState.setValue(packer.pack());
  }

  void remove(KeyPrefix section, String key) {
    select(section, key);
    keyedState.setValue(null);
  }

  private void select(KeyPrefix section, String key) {
    keyedState.select(prefix + section.letter + key);
  }
}
