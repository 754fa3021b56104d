package dev.composite.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LatenciesTest {
  @Test
  void oneLateMarkInAHundredIsSustainedAndThreeAreNot() {
    assertThat(latencies(mark -> mark == 50 ? 9 : 2).areSustained()).isTrue();
    assertThat(latencies(mark -> mark >= 50 && mark < 53 ? 9 : 2).areSustained()).isFalse();
  }

  @Test
  void aBacklogThatGrowsIsNotSustainedThoughNoMarkIsLateYet() {
    assertThat(latencies(mark -> 1 + mark * 0.03).areSustained()).isFalse();
  }

  @Test
  void aDelayThatShrinksOrGrowsByLessThanAWindowIsSustained() {
    assertThat(latencies(mark -> 4 - mark * 0.03).areSustained()).isTrue();
    assertThat(latencies(mark -> mark < 50 ? 1 : 1.9).areSustained()).isTrue();
  }

  @Test
  void aTrialInWhichNothingArrivedIsNotSustained() {
    assertThat(new Latencies(List.of()).areSustained()).isFalse();
  }

  @Test
  void percentilesGoByTheDelaysAndNotByTheirOrder() {
    assertThat(latencies(mark -> 99 - mark).describe())
        .isEqualTo("median 49.0 s, 99% within 98.0 s");
  }

  private static Latencies latencies(IntToDoubleFunction seconds) {
    return new Latencies(IntStream.range(0, 100).mapToDouble(seconds).boxed().toList());
  }
}
