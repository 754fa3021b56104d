package dev.composite.operators.join;

import dev.composite.config.gate.MultiplyingKey;
import dev.composite.config.plan.StagePlan;
import dev.composite.config.value.Keys;
import dev.composite.packed.Packer;
import dev.composite.packed.Unpacker;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * How many rows each side has under one key, as they count for multiplication: a side that is only
 * summarised is one row.
 */
final class SideCounts {
  private final StagePlan stage;
  private final long[] rows;

  SideCounts(StagePlan stage, long[] rows) {
    this.stage = stage;
    this.rows = rows;
  }

  static SideCounts read(StagePlan stage, Unpacker unpacker) {
    long[] rows = new long[stage.sideCount()];
    Arrays.setAll(rows, side -> unpacker.readLong());
    return new SideCounts(stage, rows);
  }

  void write(Packer packer) {
    Arrays.stream(rows).forEach(packer::writeLong);
  }

  /** False for nearly every key, which then costs nothing more. */
  boolean multiplies() {
    int repeating = 0;
    for (long count : rows) {
      repeating += count > 1 ? 1 : 0;
    }
    return repeating > 1;
  }

  /** The rows multiplied by the step that joins a side. */
  long multiplied(int side) {
    return multiplies() ? MultiplyingKey.multipliedOf(left(side), rows[side]) : 0;
  }

  /** The rows that have come to either side of a step. An update to a row is none. */
  long arrivalsSince(SideCounts before, int side) {
    return Math.max(0, left(side) - before.left(side))
        + Math.max(0, rows[side] - before.rows[side]);
  }

  MultiplyingKey describe(String key, int side, List<String> aliases) {
    int[] repeating = IntStream.range(0, side).filter(earlier -> rows[earlier] > 1).toArray();
    boolean leftIsOneSource = repeating.length == 1 && (repeating[0] > 0 || stage.source(1) == 1);
    return new MultiplyingKey(
        Keys.label(key),
        leftIsOneSource ? aliases.get(stage.source(repeating[0])) : "",
        left(side),
        aliases.get(stage.source(side)),
        rows[side],
        null);
  }

  /** The rows joined so far that a side's rows would meet. */
  private long left(int side) {
    long present = 0;
    for (int earlier = 0; earlier < side; earlier++) {
      present |= rows[earlier] > 0 ? 1L << earlier : 0;
    }
    long total = 0;
    for (long pattern : JoinPatterns.meeting(stage, present, side)) {
      long product = 1;
      for (long rest = pattern; rest != 0; rest &= rest - 1) {
        product = MultiplyingKey.product(product, rows[Long.numberOfTrailingZeros(rest)]);
      }
      total += product;
    }
    return total;
  }
}
