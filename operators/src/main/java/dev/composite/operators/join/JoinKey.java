package dev.composite.operators.join;

import static java.util.Objects.requireNonNull;

import dev.composite.config.plan.StagePlan;
import dev.composite.operators.codec.Packed;
import dev.composite.operators.codec.Packer;
import dev.composite.operators.codec.Unpacker;
import dev.composite.operators.flow.Change;
import dev.composite.operators.state.Bag;
import dev.composite.operators.state.KeyState;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * The rows of every side under one join key. Applying changes emits exactly the difference between
 * the join before and after, whatever their order, and reads no side that it does not need.
 */
final class JoinKey {
  /** Receives joined rows with a weight of 1 or -1. */
  interface JoinedRows {
    void add(Packed row, int weight);
  }

  private static final int NO_SIDE = -1;

  private final StagePlan stage;
  private final long[] counts;
  private final Bag[] sides;

  JoinKey(StagePlan stage, KeyState state, Unpacker unpacker) {
    this.stage = stage;
    counts = new long[stage.sideCount()];
    sides = new Bag[stage.sideCount()];
    for (int side = 0; side < sides.length; side++) {
      counts[side] = unpacker.readLong();
      sides[side] = new Bag(state, unpacker);
    }
  }

  void write(Packer packer) {
    for (int side = 0; side < sides.length; side++) {
      packer.writeLong(counts[side]);
      sides[side].write(packer);
    }
  }

  /** A bit for each side that has more rows than the given number. */
  long sidesWithMoreThan(int rows) {
    long found = 0;
    for (int side = 0; side < counts.length; side++) {
      found |= counts[side] > rows ? 1L << side : 0;
    }
    return found;
  }

  /** Applies changes that each have a row and a side. It reorders the list. */
  void apply(List<Change> changes, JoinedRows joined) {
    List<Long> before = Patterns.of(stage, sidesWithMoreThan(0));
    changes.forEach(change -> counts[change.side()] += change.weight());
    List<Long> after = Patterns.of(stage, sidesWithMoreThan(0));

    List<Long> lasting = new ArrayList<>(2);
    for (long pattern : before) {
      if (after.contains(pattern)) {
        lasting.add(pattern);
      } else {
        new Product(NO_SIDE, Packed.EMPTY, -1, joined).emit(pattern, Packed.EMPTY);
      }
    }
    applyNet(changes, lasting, joined);
    for (long pattern : after) {
      if (!lasting.contains(pattern)) {
        new Product(NO_SIDE, Packed.EMPTY, 1, joined).emit(pattern, Packed.EMPTY);
      }
    }
  }

  /** Sums the changes to each row, so that one which came and went costs nothing. */
  private void applyNet(List<Change> changes, List<Long> lasting, JoinedRows joined) {
    Comparator<Change> byRow =
        Comparator.comparingInt(Change::side).thenComparing(change -> requireNonNull(change.row()));
    changes.sort(byRow);
    long weight = 0;
    for (int index = 0; index < changes.size(); index++) {
      Change change = changes.get(index);
      weight += change.weight();
      if (index + 1 == changes.size() || byRow.compare(change, changes.get(index + 1)) != 0) {
        applyRow(change.side(), requireNonNull(change.row()), weight, lasting, joined);
        weight = 0;
      }
    }
  }

  private void applyRow(int side, Packed row, long weight, List<Long> lasting, JoinedRows joined) {
    int appeared = sides[side].add(row, weight);
    for (long pattern : lasting) {
      if (appeared != 0 && (pattern & (1L << side)) != 0) {
        new Product(side, row, appeared, joined).emit(pattern, Packed.EMPTY);
      }
    }
  }

  /** The cross product of some sides, in which one side may be narrowed to a single row. */
  private final class Product {
    private final int fixedSide;
    private final Packed fixedRow;
    private final int weight;
    private final JoinedRows joined;

    Product(int fixedSide, Packed fixedRow, int weight, JoinedRows joined) {
      this.fixedSide = fixedSide;
      this.fixedRow = fixedRow;
      this.weight = weight;
      this.joined = joined;
    }

    void emit(long remainingSides, Packed soFar) {
      int side = Long.numberOfTrailingZeros(remainingSides);
      long rest = remainingSides & (remainingSides - 1);
      if (remainingSides == 0) {
        joined.add(soFar, weight);
      } else if (side == fixedSide) {
        emit(rest, soFar.concat(fixedRow));
      } else {
        sides[side].forEach((row, count) -> emit(rest, soFar.concat(row)));
      }
    }
  }
}
