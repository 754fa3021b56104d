package dev.composite.operators.gate;

import dev.composite.flink.CheckpointRate;
import java.time.Duration;
import java.util.function.Consumer;

/**
 * Keeps a job from spending its time on checkpoints that publish nothing.
 *
 * <p>It asks for a long interval once a cut has completed behind the verdict on the last change,
 * and for the window's again at the next change. It asks for none during the start of a first load,
 * where each would join and seal rows only to change them again.
 */
final class CheckpointPacer {
  static final Duration BETWEEN_RECHECKS = Duration.ofSeconds(5);

  /** A load that takes longer is worth resuming after a failure. */
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(15);

  /** How far the last change has come. */
  private enum ChangeProgress {
    IN_THE_OPEN_WINDOW,
    IN_A_CUT,
    DECIDED,
    BEHIND_A_BARRIER
  }

  /** How far the load after this operator's start has come. */
  private enum LoadProgress {
    UNDER_WAY,
    IN_THE_OPEN_WINDOW,
    CUT
  }

  private final ReviewLookup reviewLookup;
  private final Consumer<CheckpointRate> coordinator;
  private CheckpointRate rate = CheckpointRate.EVERY_WINDOW;
  private ChangeProgress lastChange = ChangeProgress.IN_THE_OPEN_WINDOW;
  private LoadProgress load = LoadProgress.UNDER_WAY;
  private Duration paused = Duration.ZERO;

  CheckpointPacer(ReviewLookup reviewLookup, Consumer<CheckpointRate> coordinator) {
    this.reviewLookup = reviewLookup;
    this.coordinator = coordinator;
  }

  /** For a job that starts from nothing. */
  void pause() {
    set(CheckpointRate.PAUSED);
  }

  /** Every source is in, or one cannot be read. The first time, that is published at once. */
  void endLoad() {
    if (load == LoadProgress.UNDER_WAY) {
      load = LoadProgress.IN_THE_OPEN_WINDOW;
      askForACut();
    }
  }

  /** A source has reported, or an operator has counted something. */
  void onActivity() {
    lastChange = ChangeProgress.IN_THE_OPEN_WINDOW;
    if (rate == CheckpointRate.IDLE) {
      set(CheckpointRate.EVERY_WINDOW);
    }
  }

  void barrierPassed() {
    load = load == LoadProgress.UNDER_WAY ? load : LoadProgress.CUT;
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

  void recheck() {
    if (load == LoadProgress.IN_THE_OPEN_WINDOW) {
      askForACut();
    } else if (rate == CheckpointRate.IDLE) {
      // The store may open a removal review long after the verdict, if the window is large.
      idleUnlessReviewed();
    } else if (rate == CheckpointRate.PAUSED) {
      paused = paused.plus(BETWEEN_RECHECKS);
      set(paused.compareTo(LONGEST_PAUSE) < 0 ? rate : CheckpointRate.EVERY_WINDOW);
    }
  }

  /** A decision is heard of only at a cut, so a job with an open review is never idle. */
  private void idleUnlessReviewed() {
    set(
        reviewLookup.consult().review() == null
            ? CheckpointRate.IDLE
            : CheckpointRate.EVERY_WINDOW);
  }

  private void askForACut() {
    rate = CheckpointRate.EVERY_WINDOW;
    coordinator.accept(CheckpointRate.AT_ONCE);
  }

  private void set(CheckpointRate next) {
    if (next != rate) {
      rate = next;
      coordinator.accept(next);
    }
  }
}
