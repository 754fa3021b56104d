package dev.composite.job.poll;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.operators.state.KeyGroups;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SweepTest {
  @ParameterizedTest
  @CsvSource({
    "0, 2, 1",
    "1000000, 2, 1",
    "10000000, 2, 10",
    "10000000, 60, 1",
    "9000000000, 1, 120"
  })
  void eachKeyGroupIsToldOnceInSlicesOfAboutAWindow(long rows, int seconds, int expectedSlices) {
    Sweep sweep = new Sweep(rows, Duration.ofSeconds(seconds));
    List<String> told = new ArrayList<>();
    int slices = 0;

    for (; !sweep.isDone(); slices++) {
      sweep.next(told::add);
    }

    assertThat(told).isEqualTo(KeyGroups.oneKeyEach());
    assertThat(slices).isEqualTo(expectedSlices);
  }
}
