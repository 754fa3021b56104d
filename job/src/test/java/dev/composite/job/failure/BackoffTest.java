package dev.composite.job.failure;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BackoffTest {
  private Instant now = Instant.EPOCH;
  private final Backoff backoff =
      new Backoff(Duration.ofSeconds(1), Duration.ofSeconds(5), () -> now);

  @Test
  void pausesDoubleUpToTheLongestAndStartAgainAfterASuccess() {
    assertThat(Stream.generate(this::nextPause).limit(5)).containsExactly(1, 2, 4, 5, 5);

    backoff.pause();
    backoff.reset();
    assertThat(backoff.isOver()).isTrue();
    assertThat(nextPause()).isEqualTo(1);
  }

  @Test
  void aServerMayAskForMoreThanTheLongestButNotForLess() {
    backoff.pauseAtLeast(Duration.ofSeconds(60));
    assertThat(secondsUntilOver()).isEqualTo(60);
    backoff.pauseAtLeast(Duration.ZERO);
    assertThat(secondsUntilOver()).isEqualTo(2);
  }

  private int nextPause() {
    backoff.pause();
    return secondsUntilOver();
  }

  private int secondsUntilOver() {
    int seconds = 0;
    for (; !backoff.isOver(); seconds++) {
      now = now.plusSeconds(1);
    }
    return seconds;
  }
}
