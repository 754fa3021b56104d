package dev.composite.job.publish;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Consumer;

/**
 * Halves the speed of one fold for as long as it has time. At full speed it would take a core, or
 * its server's attention, from the windows that are on their way.
 */
final class FoldPauses {
  private final Clock clock;
  private final Instant until;
  private final Consumer<Duration> sleep;
  private Instant pageBegan;
  private Duration total = Duration.ZERO;

  FoldPauses(Clock clock, Instant until, Consumer<Duration> sleep) {
    this.clock = clock;
    this.until = until;
    this.sleep = sleep;
    pageBegan = clock.instant();
  }

  void afterAPage() {
    Instant now = clock.instant();
    Duration pause = Duration.between(pageBegan, now);
    if (now.plus(pause).isBefore(until)) {
      sleep.accept(pause);
    }
    pageBegan = clock.instant();
    total = total.plus(Duration.between(now, pageBegan));
  }

  Duration total() {
    return total;
  }
}
