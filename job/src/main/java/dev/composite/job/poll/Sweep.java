package dev.composite.job.poll;

import dev.composite.operators.state.KeyGroups;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;

/**
 * The end of a whole read, which has the source's table remove the rows that the read did not have.
 * A barrier waits behind that work, so the key groups are told in slices, one for each checkpoint.
 */
final class Sweep {
  /** About what a subtask passes over, so that a slice takes about as long as a window. */
  private static final long ROWS_A_MILLISECOND = 500;

  private final Deque<String> keyGroups = new ArrayDeque<>(KeyGroups.oneKeyEach());
  private final long groupsASlice;

  /** With no rows held, it is one slice. */
  Sweep(long rowsHeld, Duration window) {
    long rowsASlice = ROWS_A_MILLISECOND * window.toMillis();
    groupsASlice = Math.max(1, KeyGroups.COUNT * rowsASlice / Math.max(1, rowsHeld));
  }

  /** Hands over a key of each group in the next slice. */
  void next(Consumer<String> keys) {
    for (long left = Math.min(groupsASlice, keyGroups.size()); left > 0; left--) {
      keys.accept(keyGroups.remove());
    }
  }

  boolean isDone() {
    return keyGroups.isEmpty();
  }
}
