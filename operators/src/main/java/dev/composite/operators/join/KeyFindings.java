package dev.composite.operators.join;

import dev.composite.config.plan.Plan;
import dev.composite.config.plan.StagePlan;
import dev.composite.config.table.ActivityCode;
import dev.composite.config.table.Finding;
import dev.composite.operators.flow.Update;
import java.util.function.Consumer;

/** Lists and clears what a stage's per-side counts say about a key. */
record KeyFindings(Plan plan, int stageIndex, Consumer<Update> findings) {
  /** Sets of sides, as bits. */
  record Sides(long present, long repeating) {
    static final Sides NONE = new Sides(0, 0);

    static Sides of(JoinKey key) {
      return new Sides(key.sidesWithMoreThan(0), key.sidesWithMoreThan(1));
    }

    long lacking() {
      return present == 0 ? 0 : ~present;
    }
  }

  void emit(String key, Sides before, Sides after) {
    StagePlan stage = plan.stages().get(stageIndex);
    for (int side = 0; side < stage.sideCount(); side++) {
      emit(ActivityCode.UNMATCHED_KEYS, key, side, before.lacking(), after.lacking());
      if (stage.isUnique(side)) {
        emit(ActivityCode.KEY_NOT_UNIQUE, key, side, before.repeating(), after.repeating());
      }
    }
  }

  private void emit(ActivityCode code, String key, int side, long before, long after) {
    long bit = 1L << side;
    if ((before & bit) != (after & bit)) {
      String alias = plan.sources().get(plan.stages().get(stageIndex).source(side)).alias();
      Finding finding = Finding.ofSource(code, alias, key, "");
      String owner = stageIndex + "/" + key;
      findings.accept(
          (after & bit) != 0 ? Update.listing(finding, owner) : Update.clearing(finding, owner));
    }
  }
}
