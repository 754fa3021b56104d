package dev.composite.operators.gate;

import dev.composite.flink.CheckpointRate;
import java.util.function.Consumer;

/**
 * Keeps an idle job from spending its time on empty checkpoints. It asks for a long interval once a
 * cut has completed behind the verdict on the last change, and for the window's again at the next
 * change.
 */
final class IdleDetector {
  /** How far the last change has come. */
  private enum ChangeProgress {
    IN_THE_OPEN_WINDOW,
    IN_A_CUT,
    DECIDED,
    BEHIND_A_BARRIER
  }

  private final ReviewLookup reviewLookup;
  private final Consumer<CheckpointRate> coordinator;
  private CheckpointRate rate = CheckpointRate.EVERY_WINDOW;
  private ChangeProgress lastChange = ChangeProgress.IN_THE_OPEN_WINDOW;

  IdleDetector(ReviewLookup reviewLookup, Consumer<CheckpointRate> coordinator) {
    this.reviewLookup = reviewLookup;
    this.coordinator = coordinator;
  }

  /** A source has reported, or an operator has counted something. */
  void onActivity() {
    lastChange = ChangeProgress.IN_THE_OPEN_WINDOW;
    set(CheckpointRate.EVERY_WINDOW);
  }

  void barrierPassed() {
    lastChange =
        switch (lastChange) {
          case IN_THE_OPEN_WINDOW, IN_A_CUT -> ChangeProgress.IN_A_CUT;
          case DECIDED, BEHIND_A_BARRIER -> ChangeProgress.BEHIND_A_BARRIER;
        };
  }

  /** The latest cut has completed, and its verdict is on its way. */
  void verdictAnnounced() {
    if (lastChange == ChangeProgress.IN_A_CUT) {
      lastChange = ChangeProgress.DECIDED;
    } else if (lastChange == ChangeProgress.BEHIND_A_BARRIER) {
      idleUnlessReviewed();
    }
  }

  /** The store may open a removal review long after the verdict, if the window is large. */
  void recheck() {
    if (rate == CheckpointRate.IDLE) {
      idleUnlessReviewed();
    }
  }

  /** A decision is heard of only at a cut, so a job with an open review is never idle. */
  private void idleUnlessReviewed() {
    set(
        reviewLookup.consult().review() == null
            ? CheckpointRate.IDLE
            : CheckpointRate.EVERY_WINDOW);
  }

  private void set(CheckpointRate next) {
    if (next != rate) {
      rate = next;
      coordinator.accept(next);
    }
  }
}
