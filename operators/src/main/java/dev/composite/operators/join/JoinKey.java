package dev.composite.operators.join;

import static java.util.Objects.requireNonNull;

import dev.composite.config.plan.StagePlan;
import dev.composite.operators.flow.Change;
import dev.composite.operators.state.Bag;
import dev.composite.operators.state.KeyState;
import dev.composite.packed.Packed;
import dev.composite.packed.Packer;
import dev.composite.packed.Unpacker;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The rows of every side under one join key. Applying changes emits exactly the difference between
 * the join before and after, whatever their order, and reads no side that it does not need. Changes
 * may be deferred instead: they count at once, and are joined later.
 */
final class JoinKey {
  /** Receives joined rows with a weight of 1 or -1. */
  interface JoinedRows {
    void add(Packed row, int weight);
  }

  private static final int NO_SIDE = -1;

  private final JoinPatterns patterns;
  private final StagePlan stage;
  private final long[] counts;

  /** The counts without what is deferred. */
  private final long[] joinedCounts;

  private final Bag[] sides;
  private final DeferredChanges deferred;
  private boolean isDeferred;

  JoinKey(JoinPatterns patterns, KeyState state, Unpacker unpacker) {
    this.patterns = patterns;
    stage = patterns.stage();
    counts = new long[stage.sideCount()];
    sides = new Bag[stage.sideCount()];
    for (int side = 0; side < sides.length; side++) {
      counts[side] = unpacker.readLong();
      sides[side] = Bag.ofRows(state, unpacker);
    }
    deferred = new DeferredChanges(state, unpacker);
    isDeferred = unpacker.readBoolean();
    joinedCounts = counts.clone();
    if (isDeferred) {
      Arrays.setAll(joinedCounts, side -> unpacker.readLong());
    }
  }

  void write(Packer packer) {
    for (int side = 0; side < sides.length; side++) {
      packer.writeLong(counts[side]);
      sides[side].write(packer);
    }
    deferred.write(packer);
    packer.writeBoolean(isDeferred);
    if (isDeferred) {
      Arrays.stream(joinedCounts).forEach(packer::writeLong);
    }
  }

  boolean isDeferred() {
    return isDeferred;
  }

  /** The summarised sides are bits. */
  SideCounts sideCounts(long summarised) {
    long[] rows = new long[counts.length];
    for (int side = 0; side < rows.length; side++) {
      long count = Math.max(0, counts[side]);
      rows[side] = (summarised & (1L << side)) != 0 ? Math.min(1, count) : count;
    }
    return new SideCounts(stage, rows);
  }

  /** A bit for each side that has more rows than the given number. */
  long sidesWithMoreThan(int rows) {
    return sidesWithMoreThan(rows, counts);
  }

  private static long sidesWithMoreThan(int rows, long[] counts) {
    long found = 0;
    for (int side = 0; side < counts.length; side++) {
      found |= counts[side] > rows ? 1L << side : 0;
    }
    return found;
  }

  /** Counts changes that each have a row and a side. They must then be applied or deferred. */
  void count(List<Change> changes) {
    changes.forEach(change -> counts[change.side()] += change.weight());
  }

  void defer(List<Change> changes) {
    changes.forEach(deferred::add);
    isDeferred = true;
  }

  void joinDeferred(String key, JoinedRows joined) {
    deferred.drain(key, changes -> apply(changes, joined));
    isDeferred = false;
  }

  /** It reorders the list. */
  void apply(List<Change> changes, JoinedRows joined) {
    long presentBefore = sidesWithMoreThan(0, joinedCounts);
    List<Long> before = patterns.of(presentBefore);
    changes.forEach(change -> joinedCounts[change.side()] += change.weight());
    long present = sidesWithMoreThan(0, joinedCounts);
    if (present == presentBefore) {
      applyNet(changes, before, joined);
      return;
    }
    List<Long> after = patterns.of(present);
    List<Long> lasting = new ArrayList<>(2);
    for (long pattern : before) {
      if (after.contains(pattern)) {
        lasting.add(pattern);
      } else {
        emitProduct(pattern, Packed.EMPTY, NO_SIDE, Packed.EMPTY, -1, joined);
      }
    }
    applyNet(changes, lasting, joined);
    for (long pattern : after) {
      if (!lasting.contains(pattern)) {
        emitProduct(pattern, Packed.EMPTY, NO_SIDE, Packed.EMPTY, 1, joined);
      }
    }
  }

  private void applyNet(List<Change> changes, List<Long> lasting, JoinedRows joined) {
    Change.forEachNet(changes, change -> applyRow(change, lasting, joined));
  }

  private void applyRow(Change change, List<Long> lasting, JoinedRows joined) {
    int side = change.side();
    Packed row = requireNonNull(change.row());
    int appeared = sides[side].add(row, change.weight());
    for (long pattern : lasting) {
      if (appeared != 0 && (pattern & (1L << side)) != 0) {
        emitProduct(pattern, Packed.EMPTY, side, row, appeared, joined);
      }
    }
  }

  /** The cross product of some sides, in which one side may be narrowed to a single row. */
  private void emitProduct(
      long pattern, Packed soFar, int fixedSide, Packed fixedRow, int weight, JoinedRows joined) {
    int side = Long.numberOfTrailingZeros(pattern);
    long rest = pattern & (pattern - 1);
    if (pattern == 0) {
      joined.add(soFar, weight);
    } else if (side == fixedSide) {
      emitProduct(rest, soFar.concat(fixedRow), fixedSide, fixedRow, weight, joined);
    } else {
      sides[side].forEach(
          (row, count) ->
              emitProduct(rest, soFar.concat(row), fixedSide, fixedRow, weight, joined));
    }
  }
}
