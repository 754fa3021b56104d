package dev.composite.operators.gate;

import java.util.function.Consumer;

/**
 * Tells the {@link Pacer} when a job has gone quiet, and when it stirs again. It rests once a cut
 * has completed behind the verdict on its last change.
 */
final class IdleDetector {
  private enum Change {
    IN_THE_OPEN_WINDOW,
    IN_A_CUT,
    DECIDED,
    BEHIND_A_BARRIER
  }

  private final Docket docket;
  private final Consumer<Pacer.Pace> pacer;
  private Pacer.Pace pace = Pacer.Pace.EVERY_WINDOW;
  private Change lastChange = Change.IN_THE_OPEN_WINDOW;

  IdleDetector(Docket docket, Consumer<Pacer.Pace> pacer) {
    this.docket = docket;
    this.pacer = pacer;
  }

  /** A source has reported, or an operator has counted something. */
  void onActivity() {
    lastChange = Change.IN_THE_OPEN_WINDOW;
    set(Pacer.Pace.EVERY_WINDOW);
  }

  void barrierPassed() {
    lastChange =
        switch (lastChange) {
          case IN_THE_OPEN_WINDOW, IN_A_CUT -> Change.IN_A_CUT;
          case DECIDED, BEHIND_A_BARRIER -> Change.BEHIND_A_BARRIER;
        };
  }

  /** The latest cut has completed, and its verdict is on its way. */
  void verdictAnnounced() {
    if (lastChange == Change.IN_A_CUT) {
      lastChange = Change.DECIDED;
    } else if (lastChange == Change.BEHIND_A_BARRIER) {
      idleUnlessReviewed();
    }
  }

  /** The store may open a removal review long after the verdict, if the window is large. */
  void recheck() {
    if (pace == Pacer.Pace.RESTING) {
      idleUnlessReviewed();
    }
  }

  /** A decision is heard of only at a cut, so a job with an open review does not idleness. */
  private void idleUnlessReviewed() {
    set(docket.consult().review() == null ? Pacer.Pace.RESTING : Pacer.Pace.EVERY_WINDOW);
  }

  private void set(Pacer.Pace next) {
    if (next != pace) {
      pace = next;
      pacer.accept(next);
    }
  }
}
