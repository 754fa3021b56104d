package dev.composite.operators.trace;

import dev.composite.config.plan.FieldRef;
import dev.composite.config.plan.Plan;
import dev.composite.config.plan.Slot;
import dev.composite.config.plan.StagePlan;
import dev.composite.config.table.RowTrace;
import dev.composite.operators.flow.JoinedRow;
import dev.composite.operators.flow.Trace;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Works out what the declared plan does with a row that a join which keeps everything has made. */
record Losses(Plan plan) {

  /** Null if neither a source nor the join loses it. */
  RowTrace.@Nullable Loss of(JoinedRow row) {
    if (plan.stages().isEmpty()) {
      return atSource(row, row.parts().get(0).source());
    }
    int lacking = isKept(row, 0) ? -1 : 0;
    for (StagePlan stage : plan.stages()) {
      for (StagePlan.JoinStep step : stage.steps()) {
        boolean has = isKept(row, step.source());
        if (lacking < 0 && !has && !step.declared().keepsUnmatchedLeft()) {
          lacking = step.source();
        } else if (lacking >= 0 && has && step.declared().keepsUnmatchedRight()) {
          lacking = -1;
        }
      }
    }
    if (lacking < 0) {
      return row.parts().stream()
          .map(part -> atSource(row, part.source()))
          .filter(Objects::nonNull)
          .findFirst()
          .orElse(null);
    }
    return row.has(lacking)
        ? atSource(row, lacking)
        : new RowTrace.Loss(
            RowTrace.Step.JOIN,
            plan.aliases().get(lacking),
            Trace.of(row.parts().get(0)).place(),
            "");
  }

  /** The matches that the row was looked up for in vain. */
  List<RowTrace.Gap> gapsOf(JoinedRow row) {
    List<RowTrace.Gap> gaps = new ArrayList<>();
    for (StagePlan stage : plan.stages()) {
      IntStream.range(0, stage.sideCount())
          .filter(side -> hasKey(row, stage, side))
          .findFirst()
          .ifPresent(
              having -> {
                List<String> values =
                    stage.matchedFields(having).stream()
                        .map(field -> field.read(row).text())
                        .toList();
                IntStream.range(0, stage.sideCount())
                    .filter(side -> !hasKey(row, stage, side))
                    .forEach(side -> gaps.add(gap(stage.matchedFields(side), values)));
              });
    }
    return gaps;
  }

  private static boolean hasKey(JoinedRow row, StagePlan stage, int side) {
    return stage.matchedFields(side).stream().allMatch(field -> field.find(row) != null);
  }

  private RowTrace.Gap gap(List<FieldRef> key, List<String> values) {
    List<Slot> slots = key.stream().map(field -> field.slots().get(0)).toList();
    List<String> fields =
        slots.stream()
            .map(slot -> plan.sources().get(slot.source()).fields().get(slot.position()))
            .toList();
    return new RowTrace.Gap(plan.aliases().get(slots.get(0).source()), fields, values);
  }

  private static boolean isKept(JoinedRow row, int source) {
    return row.has(source) && Trace.of(row.part(source)).fate() == Trace.RowFate.KEPT;
  }

  private RowTrace.@Nullable Loss atSource(JoinedRow row, int source) {
    Trace trace = Trace.of(row.part(source));
    RowTrace.Step step =
        trace.fate() == Trace.RowFate.BAD ? RowTrace.Step.SOURCE : RowTrace.Step.WHERE;
    return trace.fate() == Trace.RowFate.KEPT
        ? null
        : new RowTrace.Loss(step, plan.aliases().get(source), trace.place(), trace.cause());
  }
}
