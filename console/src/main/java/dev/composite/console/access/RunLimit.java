package dev.composite.console.access;

import dev.composite.config.value.Texts;
import dev.composite.console.http.Refusal;
import dev.composite.store.StorePool;
import dev.composite.store.access.Allowance;
import io.javalin.http.HttpStatus;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A preview or an explanation is a whole build, so a tenant has only so many, on all its servers
 * together.
 */
public record RunLimit(StorePool stores, String kind, int most) {
  private static final Duration PERIOD = Duration.ofMinutes(5);

  /** Counts one, or refuses it. */
  public void take() {
    Optional<Duration> wait = stores.use(store -> new Allowance(store, kind, most, PERIOD).take());
    if (wait.isPresent()) {
      long seconds = wait.get().minusNanos(1).toSeconds() + 1;
      throw new Refusal(
          HttpStatus.TOO_MANY_REQUESTS,
          "There have been %s in 5 minutes. Try again in %s."
              .formatted(Texts.count(most, kind), Texts.count(seconds, "second")),
          List.of(),
          Map.of("Retry-After", String.valueOf(seconds)));
    }
  }
}
