package dev.composite.host.workspace;

import dev.composite.config.value.Texts;
import dev.composite.host.failure.Refusal;
import dev.composite.store.StorePool;
import dev.composite.store.access.RateLimit;
import java.time.Duration;
import java.util.Optional;

/**
 * A preview or an explanation is a whole build, so a tenant has only so many, on all its servers
 * together.
 */
record RunLimit(StorePool stores, String kind, int most) {
  private static final Duration PERIOD = Duration.ofMinutes(5);

  /** Counts one, or refuses it. */
  void take() {
    Optional<Duration> wait = stores.use(store -> new RateLimit(store, kind, most, PERIOD).take());
    if (wait.isPresent()) {
      long seconds = wait.get().minusNanos(1).toSeconds() + 1;
      throw Refusal.tooOften(
          "There have been %s in 5 minutes. Try again in %s."
              .formatted(Texts.count(most, kind), Texts.count(seconds, "second")),
          Duration.ofSeconds(seconds));
    }
  }
}
