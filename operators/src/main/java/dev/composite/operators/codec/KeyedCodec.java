package dev.composite.operators.codec;

import dev.composite.packed.Unpacker;

/** For a type whose packed form begins with the text of its key. */
public interface KeyedCodec<T> extends Codec<T> {
  /** What follows the key, which a run of records can then share. */
  T readAfter(String key, Unpacker unpacker);

  @Override
  default T read(Unpacker unpacker) {
    return readAfter(unpacker.readText(), unpacker);
  }

  /** Passes over one value. */
  default void skip(Unpacker unpacker) {
    read(unpacker);
  }
}
