package dev.composite.operators.rollup;

import dev.composite.config.definition.ColumnDefinition;
import dev.composite.config.plan.Calculation;
import dev.composite.config.plan.OutputPlan;
import java.util.List;

/**
 * What every {@link Group} of a plan keeps.
 *
 * @param accumulated the roll-ups that have an accumulator. The least and the greatest of one input
 *     need only one between them.
 * @param accumulatorOf for each of the plan's roll-ups, where in that list it finds its result
 * @param repeatableUnits the sets of sources whose combined rows some roll-ups count, and that a
 *     join may repeat
 */
public record GroupLayout(
    List<OutputPlan.Rollup> accumulated, List<Integer> accumulatorOf, List<Long> repeatableUnits) {
  private record Kept(
      ColumnDefinition.RollupKind standsFor, Calculation input, long sources, boolean summarised) {
    static Kept by(OutputPlan.Rollup rollup) {
      ColumnDefinition.RollupKind kind =
          switch (rollup.kind()) {
            case COUNT -> ColumnDefinition.RollupKind.COUNT;
            case SUM, AVERAGE -> ColumnDefinition.RollupKind.SUM;
            case MIN, MAX, COUNT_DISTINCT, CONCAT -> ColumnDefinition.RollupKind.MIN;
          };
      return new Kept(kind, rollup.input(), rollup.sources(), rollup.summarised());
    }
  }

  public static GroupLayout of(OutputPlan output) {
    List<Kept> needed = output.rollups().stream().map(Kept::by).toList();
    List<Kept> distinct = needed.stream().distinct().toList();
    return new GroupLayout(
        distinct.stream().map(kept -> output.rollups().get(needed.indexOf(kept))).toList(),
        needed.stream().map(distinct::indexOf).toList(),
        distinct.stream()
            .filter(kept -> !kept.summarised())
            .map(Kept::sources)
            .distinct()
            .toList());
  }
}
