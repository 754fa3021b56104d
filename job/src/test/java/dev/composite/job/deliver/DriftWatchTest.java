package dev.composite.job.deliver;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

/** Under load, where the store's rows are behind its log. */
class DriftWatchTest {
  private Instant now = Instant.EPOCH;
  private final InstantSource clock = () -> now;
  private final DriftWatch watch = new DriftWatch(clock.withZone(ZoneOffset.UTC));
  private int mends;

  @Test
  void aLostRowIsMendedByItsCountAlone() {
    checkAfter(Duration.ofMinutes(1), -1, -7, true);
    assertThat(mends).isOne();
  }

  @Test
  void aRowThatWasSetBackIsMendedWithinAnHour() {
    checkAfter(Duration.ofMinutes(59), 0, -7, true);
    assertThat(mends).isZero();
    checkAfter(Duration.ofMinutes(2), 0, -7, true);
    assertThat(mends).isOne();
  }

  @Test
  void aRefusedRowIsLookedForOnceWhetherItIsCountedOrSummed() {
    checkAfter(Duration.ofHours(2), -1, -7, false);
    checkAfter(Duration.ofMinutes(1), -1, -7, false);
    checkAfter(Duration.ofHours(2), -1, -7, false);
    assertThat(mends).isOne();
    checkAfter(Duration.ofHours(2), -1, -8, true);
    assertThat(mends).isEqualTo(2);
  }

  @Test
  void aRefusalThatWasOnlyCountedHidesNoRowThatIsSetBack() {
    checkAfter(Duration.ofMinutes(1), -1, -7, false);
    checkAfter(Duration.ofHours(2), -1, -9, true);
    assertThat(mends).isEqualTo(2);
  }

  @Test
  void aRefusalThatHasEndedExplainsNoLaterLoss() {
    checkAfter(Duration.ofMinutes(1), -1, -7, false);
    checkAfter(Duration.ofMinutes(1), 0, 0, false);
    checkAfter(Duration.ofMinutes(1), -1, -7, true);
    assertThat(mends).isEqualTo(2);
  }

  private void checkAfter(Duration rest, long rows, long versions, boolean isLoss) {
    now = now.plus(rest);
    watch.checkSum(
        mustSum -> new Drift(rows, mustSum ? OptionalLong.of(versions) : OptionalLong.empty()),
        () -> {
          mends++;
          return isLoss;
        });
  }
}
