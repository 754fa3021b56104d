package dev.composite.operators.gate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.gate.Baseline;
import dev.composite.flink.CheckpointRate;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class IdleDetectorTest {
  private final List<CheckpointRate> asked = new ArrayList<>();
  private Baseline baseline = Baseline.NONE;
  private final IdleDetector idleness = new IdleDetector(() -> baseline, asked::add);

  @Test
  void aJobIdlesAfterOneQuietCutAndWakesAtOnce() {
    cut();
    assertThat(asked).isEmpty();
    cut();
    cut();
    idleness.onActivity();
    assertThat(asked).containsExactly(CheckpointRate.IDLE, CheckpointRate.EVERY_WINDOW);
  }

  @Test
  void aChangeBehindTheBarrierOrInAnAbortedCutIsDecidedFirst() {
    cut();
    idleness.barrierPassed();
    idleness.onActivity();
    idleness.verdictAnnounced();
    idleness.barrierPassed();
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
    idleness.recheck();
    assertThat(asked).containsExactly(CheckpointRate.IDLE, CheckpointRate.EVERY_WINDOW);
  }

  private void cut() {
    idleness.barrierPassed();
    idleness.verdictAnnounced();
  }
}
