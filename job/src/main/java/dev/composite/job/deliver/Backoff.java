package dev.composite.job.deliver;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/** Pauses that double, from a first one up to a longest. */
final class Backoff {
  private final Duration first;
  private final Duration longest;
  private Duration next;
  private Instant end = Instant.MIN;

  Backoff(Duration first, Duration longest) {
    this.first = Collections.min(List.of(first, longest));
    this.longest = longest;
    next = this.first;
  }

  void pause() {
    end = Instant.now().plus(next);
    next = Collections.min(List.of(next.multipliedBy(2), longest));
  }

  void reset() {
    next = first;
    end = Instant.MIN;
  }

  boolean isOver() {
    return !Instant.now().isBefore(end);
  }
}
