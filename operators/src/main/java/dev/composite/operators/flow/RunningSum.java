package dev.composite.operators.flow;

import java.util.function.Consumer;

/** One subtask's share of a sum that the monitor keeps: the change since the last barrier. */
public final class RunningSum {
  private final SubtaskCounts.Sum sum;
  private final int source;
  private long change;

  public RunningSum(SubtaskCounts.Sum sum, int source) {
    this.sum = sum;
    this.source = source;
  }

  public void add(long amount) {
    change += amount;
  }

  public void report(Consumer<SubtaskCounts> monitor) {
    if (change != 0) {
      monitor.accept(new SubtaskCounts.Delta(sum, source, change));
      change = 0;
    }
  }
}
