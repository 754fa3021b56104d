package dev.composite.operators.join;

import static java.util.Objects.requireNonNull;

import dev.composite.config.gate.MultiplyingKey;
import dev.composite.config.plan.Plan;
import dev.composite.config.plan.StagePlan;
import dev.composite.operators.flow.Change;
import dev.composite.operators.flow.SubtaskCounts;
import dev.composite.operators.runtime.Ports;
import dev.composite.operators.state.StateCell;
import dev.composite.packed.Packer;
import dev.composite.packed.Unpacker;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * One subtask's account of the rows that its stage multiplies. The few keys that multiply, or are
 * deferred, have an entry in a state of their own. The totals are in memory, and are taken again
 * from those entries after a restore, at any parallelism.
 *
 * <p>A change is counted before it is joined, so neither one huge key nor thousands of medium ones
 * can fill the disk before the monitor decides.
 */
final class Multiplication {
  private static final String STATE = "multiplying";

  private record MultiplyingEntry(boolean deferred, SideCounts counts) {}

  private final Plan plan;
  private final StagePlan stage;

  private final Ports<Change> ports;
  private final StateCell entries;

  // By side. Side 0 is joined by no step of this stage, and stays empty.
  private final long[] totals;
  private final WorstKeys[] worstKeys;
  private final Ports.RunningSum[] arrivals;

  private long deferredKeys;
  private boolean hasNews;

  Multiplication(Plan plan, StagePlan stage, Ports<Change> ports) {
    this.plan = plan;
    this.stage = stage;

    this.ports = ports;
    entries = new StateCell(ports.state(), STATE);
    totals = new long[stage.sideCount()];
    worstKeys = new WorstKeys[stage.sideCount()];
    arrivals = new Ports.RunningSum[stage.sideCount()];
    Arrays.setAll(
        arrivals, side -> ports.runningSum(SubtaskCounts.Sum.ARRIVALS, stage.source(side)));
    recount();
  }

  /**
   * Accounts for a change to a key, before any of its rows are made. Returns whether the key is
   * deferred: a large gain waits for the window's end, when more of the total is known, and past
   * the cap every gain waits.
   */
  boolean account(String key, SideCounts before, SideCounts after, boolean wasDeferred) {
    if (!wasDeferred && !before.multiplies() && !after.multiplies()) {
      return false;
    }
    long gain = 0;
    for (int side = 1; side < totals.length; side++) {
      long multiplied = after.multiplied(side);
      long change = multiplied - before.multiplied(side);
      totals[side] += change;
      worstKeys[side].set(new WorstKeys.Ranked(key, multiplied, after));
      arrivals[side].add(multiplied > 0 ? after.arrivalsSince(before, side) : 0);
      gain = Math.max(gain, change);
    }
    boolean deferred =
        wasDeferred || gain > ports.tuning().eagerRows() || (gain > 0 && isPastCap());
    deferredKeys += deferred && !wasDeferred ? 1 : 0;
    save(key, new MultiplyingEntry(deferred, after));
    hasNews = true;
    return deferred;
  }

  /**
   * Has the deferred keys expanded, unless this subtask alone is past the cap. So a cut that is
   * within the cap has none deferred.
   */
  void joinDeferred(Consumer<String> expand) {
    if (deferredKeys > 0 && !isPastCap()) {
      forEachEntry(
          (key, entry) -> {
            if (entry.deferred()) {
              save(key, new MultiplyingEntry(false, entry.counts()));
              expand.accept(key);
            }
          });
      deferredKeys = 0;
    }
  }

  void clear() {
    ports.forEachKey(STATE, key -> entries.set(null));
    recount();
  }

  void report() {
    if (!hasNews) {
      return;
    }
    if (Arrays.stream(worstKeys).anyMatch(WorstKeys::isDepleted)) {
      recount();
    }
    IntStream.range(1, totals.length).forEach(this::report);
    hasNews = false;
  }

  private void report(int side) {
    List<MultiplyingKey> keys =
        worstKeys[side]
            .worst()
            .map(ranked -> ranked.counts().describe(ranked.key(), side, plan.aliases()))
            .toList();
    int subtask = ports.task().getIndexOfThisSubtask();
    ports.count(new SubtaskCounts.Multiplied(stage.source(side), subtask, totals[side], keys));
  }

  private boolean isPastCap() {
    return Arrays.stream(totals).anyMatch(total -> total > plan.thresholds().rowCap());
  }

  private void recount() {
    Arrays.fill(totals, 0);
    Arrays.setAll(worstKeys, side -> new WorstKeys());
    deferredKeys = 0;
    forEachEntry(
        (key, entry) -> {
          deferredKeys += entry.deferred() ? 1 : 0;
          for (int side = 1; side < totals.length; side++) {
            long multiplied = entry.counts().multiplied(side);
            totals[side] += multiplied;
            worstKeys[side].set(new WorstKeys.Ranked(key, multiplied, entry.counts()));
          }
          hasNews = true;
        });
  }

  private void forEachEntry(BiConsumer<String, MultiplyingEntry> visitor) {
    ports.forEachKey(
        STATE,
        key -> {
          Unpacker stored = requireNonNull(entries.get()).unpack();
          visitor.accept(
              key, new MultiplyingEntry(stored.readBoolean(), SideCounts.read(stage, stored)));
        });
  }

  private void save(String key, MultiplyingEntry entry) {
    ports.selectKey(key);
    Packer packer = new Packer();
    packer.writeBoolean(entry.deferred());
    entry.counts().write(packer);
    entries.set(entry.deferred() || entry.counts().multiplies() ? packer.pack() : null);
  }
}
