package dev.composite.job.failure;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;

/**
 * Pauses between tries that double, from a first one up to a longest. {@link Retries} would sleep
 * through them, so a thread that has other work meanwhile asks {@link #isOver}.
 */
public final class Backoff {
  public static final Duration FIRST = Duration.ofSeconds(1);
  public static final Duration LONGEST = Duration.ofMinutes(1);

  private final Duration first;
  private final Duration longest;
  private final InstantSource clock;
  private Duration next;
  private Instant end = Instant.MIN;

  public Backoff(Duration first, Duration longest, InstantSource clock) {
    this.first = Collections.min(List.of(first, longest));
    this.longest = longest;
    this.clock = clock;
    next = this.first;
  }

  public void pause() {
    pauseAtLeast(Duration.ZERO);
  }

  /** For a server that has asked for a pause of its own. */
  public void pauseAtLeast(Duration asked) {
    end = clock.instant().plus(Collections.max(List.of(next, asked)));
    next = Collections.min(List.of(next.multipliedBy(2), longest));
  }

  public void reset() {
    next = first;
    end = Instant.MIN;
  }

  public boolean isOver() {
    return !clock.instant().isBefore(end);
  }
}
