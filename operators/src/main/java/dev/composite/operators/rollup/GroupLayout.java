package dev.composite.operators.rollup;

import dev.composite.config.plan.Calculation;
import dev.composite.config.plan.OutputPlan;
import dev.composite.config.value.RolledUp;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What every {@link Group} of a plan keeps.
 *
 * @param accumulated the roll-ups that have an accumulator. The least and the greatest of one input
 *     need only one between them.
 * @param accumulatorOf for each of the plan's roll-ups, where in that list it finds its result
 */
public record GroupLayout(
    List<OutputPlan.Rollup> accumulated, List<Integer> accumulatorOf, List<Unit> repeatableUnits) {
  /**
   * A set of sources whose combined rows some roll-ups count, and that a join may repeat.
   *
   * @param tag tells its rows from other units' in the state
   */
  record Unit(long tag, long sources, long byRecord, List<Integer> accumulators) {}

  private record AccumulatorPlan(
      RolledUp.Kept what,
      Calculation input,
      @Nullable Calculation condition,
      @Nullable Calculation by,
      boolean distinct,
      long sources,
      long byRecord,
      boolean summarised) {
    static AccumulatorPlan by(OutputPlan.Rollup rollup) {
      return new AccumulatorPlan(
          rollup.kind().kept,
          rollup.input(),
          rollup.condition(),
          rollup.by(),
          rollup.distinct(),
          rollup.sources(),
          rollup.byRecord(),
          rollup.summarised());
    }
  }

  public static GroupLayout of(OutputPlan output) {
    List<AccumulatorPlan> needed = output.rollups().stream().map(AccumulatorPlan::by).toList();
    List<AccumulatorPlan> distinct = needed.stream().distinct().toList();
    List<OutputPlan.Rollup> accumulated =
        distinct.stream().map(kept -> output.rollups().get(needed.indexOf(kept))).toList();
    return new GroupLayout(
        accumulated, needed.stream().map(distinct::indexOf).toList(), unitsOf(accumulated));
  }

  /** The tag of an accumulator whose rows no other counts. */
  static long ownTag(int accumulator) {
    return -1L - accumulator;
  }

  /**
   * A roll-up that reads more than it counts may see one row in two ways, so it shares its unit
   * with no other. Nor does one that counts records.
   */
  private static List<Unit> unitsOf(List<OutputPlan.Rollup> accumulated) {
    Map<Long, Unit> units = new LinkedHashMap<>();
    for (int index = 0; index < accumulated.size(); index++) {
      OutputPlan.Rollup rollup = accumulated.get(index);
      if (!rollup.summarised()) {
        boolean shares = rollup.reads() == rollup.sources() && rollup.byRecord() == 0;
        long tag = shares ? rollup.sources() : ownTag(index);
        units
            .computeIfAbsent(
                tag,
                unused -> new Unit(tag, rollup.sources(), rollup.byRecord(), new ArrayList<>()))
            .accumulators()
            .add(index);
      }
    }
    return List.copyOf(units.values());
  }
}
