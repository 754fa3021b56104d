package dev.composite.bench;

import static java.util.stream.Collectors.joining;

import java.util.Objects;
import java.util.stream.Stream;
import org.apache.flink.util.MathUtils;

/**
 * Equal for two tables only if, almost surely, their rows are. Rows may be added and retracted in
 * any order.
 */
record Checksum(long rows, long hashes) {
  static final Checksum EMPTY = new Checksum(0, 0);

  /** An empty cell is null, or no text. */
  static long hash(Stream<?> cells) {
    return MathUtils.murmurHash(
        cells.map(cell -> Objects.toString(cell, "")).collect(joining("|")).hashCode());
  }

  Checksum plus(long hash) {
    return new Checksum(rows + 1, hashes + hash);
  }
}
