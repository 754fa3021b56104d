package dev.composite.bench;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.composite.config.value.Texts;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.commons.lang3.stream.Streams;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The figures mean something only if the workloads are what the manual says that they are. */
class WorkloadTest {
  private static final long CHANGES = 54_000;

  static Stream<Named<Workload>> workloads() {
    return Stream.of(
            Workload.star(CHANGES),
            Workload.rollup(CHANGES),
            Workload.chain(CHANGES),
            Workload.skew(CHANGES))
        .map(workload -> Named.of(workload.name(), workload));
  }

  @ParameterizedTest
  @MethodSource("workloads")
  void itHasAsManyChangesAsItIsRatedBy(Workload workload) {
    long made = workload.feeds().stream().mapToLong(feed -> all(feed).size()).sum();

    assertThat(made).isEqualTo(workload.changes()).isCloseTo(CHANGES, withinPercentage(1));
  }

  @ParameterizedTest
  @MethodSource("workloads")
  void everyContenderGetsTheSameRowsInTheSameOrder(Workload workload) {
    for (Feed feed : workload.feeds()) {
      assertThat(all(SerializationUtils.roundtrip(feed))).isEqualTo(all(feed));
    }
  }

  @ParameterizedTest
  @MethodSource("workloads")
  void allChangesToARowComeFromOneSubtask(Workload workload) {
    for (Feed feed : workload.feeds()) {
      for (int subtask = 0; subtask < Setup.PARALLELISM; subtask++) {
        assertThat(Streams.of(feed.of(subtask)).map(row -> idOf(row) % Setup.PARALLELISM))
            .containsOnly((long) subtask);
      }
    }
  }

  @ParameterizedTest
  @MethodSource("workloads")
  void theLoadHasEveryRowOnce(Workload workload) {
    for (Feed feed : workload.feeds()) {
      assertThat(loaded(feed).stream().map(WorkloadTest::idOf).sorted().toList())
          .isEqualTo(LongStream.range(0, feed.rows()).boxed().toList());
    }
  }

  @Test
  void aTwentiethOfTheRowsIsRemovedWithoutABeforeImage() {
    Feed orders = Workload.rollup(CHANGES).feeds().get(1);

    List<Row> removals =
        all(orders).stream().filter(row -> row.getKind() == RowKind.DELETE).toList();

    assertThat((long) removals.size()).isCloseTo(orders.rows() / 20, withinPercentage(10));
    assertThat(removals).allMatch(row -> row.getField(1) == null);
  }

  @Test
  void skewPutsATenthOfTheRowsUnderOneKey() {
    Feed orders = Workload.skew(Workload.USUAL_CHANGES).feeds().get(1);

    long hottest =
        Streams.of(orders.of(0))
            .limit(orders.loadOf(0))
            .filter(row -> row.getField(1).equals(0L))
            .count();

    assertThat(hottest).isCloseTo(orders.loadOf(0) / 10, withinPercentage(10));
  }

  @Test
  void theStarsKeysMatchOnlyWhenTheyAreFolded() {
    List<String> codes =
        Workload.star(CHANGES).feeds().stream()
            .map(feed -> (String) feed.of(0).next().getField(1))
            .toList();

    assertThat(codes).doesNotHaveDuplicates().map(Texts::fold).containsOnly("account-0");
  }

  @Test
  void groupsHaveTheirSize() {
    Feed orders = Workload.groups(1_000, 50, false).feeds().get(1);

    assertThat(
            loaded(orders).stream()
                .collect(groupingBy(row -> row.getField(1), counting()))
                .values())
        .hasSize(20)
        .containsOnly(50L);
  }

  @Test
  void eachAdditionToAGroupIsTheSmallestYet() {
    Feed orders = Workload.groups(1_000, 50, false).feeds().get(1);

    assertThat(Streams.of(orders.of(0)).map(row -> (long) row.getField(3)).toList())
        .hasSizeGreaterThan((int) orders.loadOf(0))
        .isSortedAccordingTo(Comparator.reverseOrder());
  }

  private static long idOf(Row row) {
    return (long) row.getField(0);
  }

  private static List<Row> loaded(Feed feed) {
    return IntStream.range(0, Setup.PARALLELISM)
        .boxed()
        .flatMap(subtask -> Streams.of(feed.of(subtask)).limit(feed.loadOf(subtask)))
        .toList();
  }

  private static List<Row> all(Feed feed) {
    return IntStream.range(0, Setup.PARALLELISM)
        .boxed()
        .flatMap(subtask -> Streams.of(feed.of(subtask)))
        .toList();
  }
}
