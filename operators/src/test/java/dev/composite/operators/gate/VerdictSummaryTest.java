package dev.composite.operators.gate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.gate.GateOutcome;
import dev.composite.config.table.ActivityCode;
import dev.composite.config.table.Finding;
import dev.composite.config.table.Status;
import dev.composite.config.table.TableState;
import java.util.List;
import org.junit.jupiter.api.Test;

class VerdictSummaryTest {
  @Test
  void windowsThatGoTheSameWayHaveOneStanding() {
    assertThat(standing(1, true, Status.UP_TO_DATE))
        .isEqualTo(standing(2, true, Status.UP_TO_DATE))
        .isNotEqualTo(standing(3, false, Status.PENDING_FANOUT_REVIEW));
  }

  @Test
  void aHoldNamesItsCauseAndSourceButNoValue() {
    Finding unreadable =
        Finding.ofSource(
            ActivityCode.SOURCE_UNREADABLE, "orders", Finding.subject("Anna"), "Berg is no number");
    assertThat(standing(1, false, Status.FAILED, unreadable).describe())
        .isEqualTo("holds the rows, with status FAILED and SOURCE_UNREADABLE orders");
  }

  private static VerdictSummary standing(
      long cut, boolean releases, Status status, Finding... findings) {
    TableState state = TableState.without(status, List.of(findings));
    return VerdictSummary.of(new Verdict(cut, releases, true, state, GateOutcome.NONE, false));
  }
}
