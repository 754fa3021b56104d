package dev.composite.job.deliver;

import dev.composite.config.plan.Target;
import dev.composite.job.failure.Backoff;
import dev.composite.spi.WholeTableTarget;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/**
 * When a running job may next call a target. A service has quotas, so one that takes the whole
 * table is spared.
 */
final class Pace {
  private static final Duration SHORTEST_REST = Duration.ofSeconds(2);
  private static final Duration LONGEST_REST = Duration.ofHours(6);
  private static final int TURNS_BEFORE_A_RETRY = 5;

  private final Duration every;
  private final boolean waitsItsTurn;
  private final Clock clock;
  private final Backoff afterFailure;
  private final Backoff afterRefusal;
  private Instant nextTurn = Instant.MIN;

  /** A build has only one try, which it makes at once. */
  Pace(Target target, boolean isRunningJob, Clock clock) {
    this.clock = clock;
    every = target instanceof WholeTableTarget whole ? whole.every() : Duration.ZERO;
    waitsItsTurn = isRunningJob;
    afterFailure =
        new Backoff(Backoff.FIRST, Collections.min(List.of(every, Backoff.LONGEST)), clock);
    afterRefusal =
        new Backoff(
            SHORTEST_REST.plus(every.multipliedBy(TURNS_BEFORE_A_RETRY)), LONGEST_REST, clock);
  }

  boolean mayTry() {
    return !waitsItsTurn || afterFailure.isOver();
  }

  void tried(boolean failed) {
    if (failed) {
      afterFailure.pause();
    } else {
      afterFailure.reset();
    }
  }

  boolean maySend() {
    return !waitsItsTurn || !clock.instant().isBefore(nextTurn);
  }

  /** Whether a table that has not changed may be sent again, because some of it was refused. */
  boolean mayRepeat() {
    return afterRefusal.isOver();
  }

  void sent(Instant began, boolean hasRefusals) {
    nextTurn = began.plus(every);
    if (hasRefusals) {
      afterRefusal.pause();
    } else {
      afterRefusal.reset();
    }
  }
}
