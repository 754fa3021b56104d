package dev.composite.config.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Works out how little of each source the joined rows need to carry. */
record Narrowing(OutputPlan output, JoinPlanner join) {

  /** Whether nothing but summarised roll-ups, and perhaps the key, is read from the source. */
  boolean isOnlySummarised(int source) {
    boolean copied =
        IntStream.range(0, output.picks().size())
            .filter(pick -> output.key().stream().noneMatch(part -> part.pick() == pick))
            .anyMatch(pick -> (output.picks().get(pick).sources() & (1L << source)) != 0);
    return join.canSummarise(source, output.filter())
        && !output.allFields()
        && !copied
        && output.rollups().stream()
            .allMatch(rollup -> rollup.summarised() || (rollup.reads() & (1L << source)) == 0);
  }

  Set<Integer> carried(int source, int fields) {
    if (join.isTraced()) {
      return IntStream.range(0, fields).boxed().collect(Collectors.toUnmodifiableSet());
    }
    // Every joined row of a key meets the same rows of such a source, so they choose no winner.
    boolean choosesWinner = source == 0 || !isOnlySummarised(source) || !join.followsFirstSource();
    List<FieldRef> read = new ArrayList<>(choosesWinner ? output.recency() : List.of());
    join.stages().stream().skip(1).forEach(later -> read.addAll(later.leftKey()));
    output.picks().forEach(pick -> read.addAll(pick.inputs()));
    output.rollups().stream()
        .filter(rollup -> !rollup.summarised())
        .flatMap(OutputPlan.Rollup::calculations)
        .forEach(repeatable -> read.addAll(repeatable.inputs()));
    if (output.filter() != null && !output.filter().isJudgedAt(source)) {
      read.addAll(output.filter().condition().inputs());
    }
    return Stream.concat(
            read.stream().flatMap(field -> field.slots().stream()), join.asOfFieldsOf(source))
        .filter(slot -> slot.source() == source)
        .map(Slot::position)
        .collect(Collectors.toUnmodifiableSet());
  }
}
