package dev.composite.job.publish;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;

class FoldPausesTest {
  private Instant now = Instant.EPOCH;
  private final InstantSource clock = () -> now;

  @Test
  void eachPageIsFollowedByAPauseOfItsLengthUntilTimeIsShort() {
    FoldPauses pauses =
        new FoldPauses(
            clock.withZone(ZoneOffset.UTC), now.plusSeconds(10), pause -> now = now.plus(pause));
    for (int seconds : new int[] {1, 2, 3, 1}) {
      now = now.plusSeconds(seconds);
      pauses.afterAPage();
    }

    assertThat(pauses.total()).isEqualTo(Duration.ofSeconds(1 + 2));
  }
}
