package dev.composite.operators.gate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.gate.Baseline;
import dev.composite.flink.CheckpointRate;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class CheckpointPacerTest {
  private final List<CheckpointRate> asked = new ArrayList<>();
  private Baseline baseline = Baseline.NONE;
  private final CheckpointPacer pacer = new CheckpointPacer(() -> baseline, asked::add);

  @Test
  void aJobIdlesAfterOneQuietCutAndWakesAtOnce() {
    cut();
    assertThat(asked).isEmpty();
    cut();
    cut();
    pacer.onActivity();
    assertThat(asked).containsExactly(CheckpointRate.IDLE, CheckpointRate.EVERY_WINDOW);
  }

  @Test
  void aChangeBehindTheBarrierOrInAnAbortedCutIsDecidedFirst() {
    cut();
    pacer.barrierPassed();
    pacer.onActivity();
    pacer.verdictAnnounced();
    pacer.barrierPassed();
    cut();
    assertThat(asked).isEmpty();
    cut();
    assertThat(asked).containsExactly(CheckpointRate.IDLE);
  }

  @Test
  void anOpenReviewKeepsItAwake() {
    baseline = new Baseline(null, null, new Baseline.OpenReview(1, null, false));
    cut();
    cut();
    assertThat(asked).isEmpty();
    baseline = Baseline.NONE;
    cut();
    assertThat(asked).containsExactly(CheckpointRate.IDLE);
  }

  @Test
  void aReviewThatOpensLateWakesIt() {
    cut();
    cut();
    baseline = new Baseline(null, null, new Baseline.OpenReview(1, null, false));
    pacer.recheck();
    assertThat(asked).containsExactly(CheckpointRate.IDLE, CheckpointRate.EVERY_WINDOW);
  }

  @Test
  void aFirstLoadHasNoCutsUntilItEnds() {
    pacer.pause();
    pacer.onActivity();
    pacer.recheck();
    assertThat(asked).containsExactly(CheckpointRate.PAUSED);
    pacer.endLoad();
    pacer.endLoad();
    assertThat(asked).containsExactly(CheckpointRate.PAUSED, CheckpointRate.AT_ONCE);
  }

  @Test
  void theCutAfterALoadIsAskedForUntilItComes() {
    pacer.barrierPassed();
    pacer.endLoad();
    pacer.recheck();
    pacer.barrierPassed();
    pacer.recheck();
    pacer.endLoad();
    assertThat(asked).containsExactly(CheckpointRate.AT_ONCE, CheckpointRate.AT_ONCE);
  }

  @Test
  void aLongLoadHasCutsAfterFifteenSeconds() {
    pacer.pause();
    pacer.recheck();
    pacer.recheck();
    assertThat(asked).containsExactly(CheckpointRate.PAUSED);
    pacer.recheck();
    assertThat(asked).containsExactly(CheckpointRate.PAUSED, CheckpointRate.EVERY_WINDOW);
  }

  private void cut() {
    pacer.barrierPassed();
    pacer.verdictAnnounced();
  }
}
