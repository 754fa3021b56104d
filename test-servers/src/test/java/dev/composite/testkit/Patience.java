package dev.composite.testkit;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.awaitility.pollinterval.PollInterval;

/** How tests wait: for a condition, on their own thread, and for long enough on a busy machine. */
public final class Patience {
  public static final Duration LONGEST = Duration.ofMinutes(3);

  private Patience() {}

  public static ConditionFactory waitUntil(String what) {
    return Awaitility.await(what)
        .atMost(LONGEST)
        .pollDelay(Duration.ZERO)
        .pollInterval(new Frugal())
        .pollInSameThread()
        .dontCatchUncaughtExceptions();
  }

  /** Pauses longer after a costly look, which takes its time from the job that is waited for. */
  private static final class Frugal implements PollInterval {
    private static final Duration SHORTEST = Duration.ofMillis(10);
    private static final Duration LONGEST_PAUSE = Duration.ofMillis(600);
    private static final int PAUSE_FOR_A_LOOK = 5;

    private Instant lookBegan = Instant.now();

    @Override
    public Duration next(int looks, Duration previous) {
      Duration earned =
          Duration.between(lookBegan, Instant.now()).abs().multipliedBy(PAUSE_FOR_A_LOOK);
      Duration pause = Collections.min(List.of(earned.plus(SHORTEST), LONGEST_PAUSE));
      lookBegan = Instant.now().plus(pause);
      return pause;
    }
  }
}
