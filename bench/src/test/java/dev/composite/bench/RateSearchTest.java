package dev.composite.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RateSearchTest {
  private static final long FIRST_RATE = 10_000;

  @ParameterizedTest
  @ValueSource(longs = {900, 9_999, 10_000, 24_500, 400_000})
  void itEndsJustBelowWhatAContenderCanDo(long capacity) throws Exception {
    long found = RateSearch.highest(FIRST_RATE, rate -> rate <= capacity);

    assertThat(found).isBetween((long) (capacity / 1.15), capacity);
  }

  @Test
  void aContenderThatNeverKeepsUpHasNoRate() throws Exception {
    assertThat(RateSearch.highest(FIRST_RATE, rate -> false)).isZero();
  }

  @Test
  void noRateIsTriedTwiceSinceEachTakesAMinute() throws Exception {
    List<Long> tried = new ArrayList<>();

    RateSearch.highest(FIRST_RATE, rate -> tried.add(rate) && rate <= 24_500);

    assertThat(tried).containsExactly(10_000L, 15_000L, 22_500L, 33_800L, 27_600L, 24_900L);
  }

  @Test
  void aFirstRateThatIsTooHighStepsDown() throws Exception {
    List<Long> tried = new ArrayList<>();

    RateSearch.highest(FIRST_RATE, rate -> tried.add(rate) && rate <= 5_000);

    assertThat(tried).startsWith(10_000L, 6_700L, 4_500L);
  }

  @Test
  void aContenderThatFailsEndsTheSearch() {
    RateSearch.Trial crash =
        rate -> {
          throw new IOException("It has crashed");
        };

    assertThatThrownBy(() -> RateSearch.highest(FIRST_RATE, crash)).hasMessage("It has crashed");
  }
}
