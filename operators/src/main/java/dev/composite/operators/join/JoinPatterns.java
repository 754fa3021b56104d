package dev.composite.operators.join;

import dev.composite.config.plan.StagePlan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Under one key, a join's result depends only on which sides have rows. It is a few patterns: sets
 * of sides, each standing for the cross product of their rows.
 */
final class JoinPatterns {
  /** Under most keys, the same few sides have rows. */
  private static final int REMEMBERED = 256;

  private final StagePlan stage;
  private final List<@Nullable List<Long>> byPresent =
      new ArrayList<>(Collections.nCopies(REMEMBERED, null));

  /** It is for one thread. */
  JoinPatterns(StagePlan stage) {
    this.stage = stage;
  }

  StagePlan stage() {
    return stage;
  }

  /** Sets of sides are bits. */
  List<Long> of(long present) {
    boolean isRemembered = present >= 0 && present < REMEMBERED;
    List<Long> patterns = isRemembered ? byPresent.get((int) present) : null;
    if (patterns == null) {
      patterns = before(stage, present, stage.sideCount());
      if (isRemembered) {
        byPresent.set((int) present, patterns);
      }
    }
    return patterns;
  }

  /** The patterns of earlier sides that a side's rows are joined with. */
  static List<Long> meeting(StagePlan stage, long present, int side) {
    return before(stage, present, side).stream()
        .filter(pattern -> givesWholeKey(pattern, stage.steps().get(side - 1)))
        .toList();
  }

  private static List<Long> before(StagePlan stage, long present, int end) {
    List<Long> patterns = (present & 1) == 0 ? List.of() : List.of(1L);
    for (int side = 1; side < end; side++) {
      patterns = join(patterns, stage.steps().get(side - 1), present & (1L << side));
    }
    return patterns;
  }

  /** The side's bit is zero if it has no rows. */
  private static List<Long> join(List<Long> left, StagePlan.JoinStep step, long side) {
    List<Long> joined = new ArrayList<>(2);
    boolean matched = false;
    for (long pattern : left) {
      if (side != 0 && givesWholeKey(pattern, step)) {
        joined.add(pattern | side);
        matched = true;
      } else if (step.type().keepsUnmatchedLeft()) {
        joined.add(pattern);
      }
    }
    if (side != 0 && !matched && step.type().keepsUnmatchedRight()) {
      joined.add(side);
    }
    return joined;
  }

  private static boolean givesWholeKey(long pattern, StagePlan.JoinStep step) {
    for (long anchor : step.anchors()) {
      if ((pattern & anchor) == 0) {
        return false;
      }
    }
    return true;
  }
}
