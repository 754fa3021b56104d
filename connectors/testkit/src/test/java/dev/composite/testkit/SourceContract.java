package dev.composite.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.composite.config.plan.Plan;
import dev.composite.config.table.ActivityCode;
import dev.composite.config.table.Status;
import dev.composite.host.sample.Sampler;
import dev.composite.host.sample.SourceSample;
import dev.composite.store.activity.Activity;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What every source must do. Extend it, and say how to define and to fill yours. */
public abstract class SourceContract extends ConnectorContract {
  /**
   * Its own properties, as in {@code connection: erp, table: people}. It has the fields id and
   * name.
   */
  protected abstract String source() throws Exception;

  /** Makes it hold just these rows: each name, by its id. */
  protected abstract void fill(Map<String, String> rows) throws Exception;

  /** Makes a read fail once it has begun, and returns whether that can happen. */
  protected abstract boolean breakMidway() throws Exception;

  protected boolean isPolled() {
    return true;
  }

  /** What has it read by changes; empty if it cannot be. */
  protected Optional<String> byChanges() {
    return Optional.of("read: changes");
  }

  @Override
  final void define(String connections) throws Exception {
    table.define(connections, source() + (isPolled() ? ", every: 100ms" : ""), "");
  }

  @Override
  final ActivityCode unreachable() {
    return ActivityCode.SOURCE_UNREADABLE;
  }

  @Test
  void aBuildHasWhatItHolds() throws Exception {
    buildFirst();
    fill(LATER);

    assertThat(table.build()).isEmpty();
    assertThat(table.rows()).isEqualTo(LATER);
  }

  @Test
  void itsShrinkingIsHeldAndRowsThatLeaveItsWhereAreNoShrinking() throws Exception {
    fill(named(30, 30));
    table.define(
        connections(),
        """
        sources: [{alias: s, key: [id], where: 's.name = "in"', %s}]
        total: true
        columns: [{name: rows, rollup: count, from: s}]
        """
            .formatted(source()));
    table.build();

    fill(named(30, 1));
    table.build();
    assertThat(table.activity().sources()).containsExactly(new Activity.SourceCount("s", 30, 29));

    fill(named(1, 1));
    table.build();
    assertThat(table.activity().status()).isEqualTo(Status.PENDING_REMOVAL_REVIEW);
  }

  @Test
  void aSampleStopsWhenItHasEnough() throws Exception {
    fill(
        IntStream.rangeClosed(0, SourceSample.ROWS + 10)
            .boxed()
            .collect(Collectors.toMap(String::valueOf, number -> "n" + number)));
    define(connections());
    Plan plan = table.definition().plan();

    SourceSample sample = new Sampler(plan, plan.sources().get(0), 0, 2).sample(Optional.empty());

    assertThat(sample.problem()).isEmpty();
    assertThat(sample.fields()).contains("id", "name");
    assertThat(sample.rows()).hasSize(2);
    assertThat(sample.hasMore()).isTrue();
  }

  @Test
  void byChangesItOnlyAddsAndUpdates() throws Exception {
    assumeTrue(byChanges().isPresent(), "It is not read by changes");
    fill(FIRST);
    table.define(connections(), source() + ", " + byChanges().get(), "");
    table.build();
    fill(LATER);

    assertThat(table.build()).isEmpty();
    assertThat(table.rows())
        .hasSize(4)
        .containsAllEntriesOf(LATER)
        .containsEntry("2", FIRST.get("2"));
  }

  @Test
  void aReadThatBreaksOffChangesNoRow() throws Exception {
    buildFirst();
    fill(LATER);
    assumeTrue(breakMidway(), "No read of it can break off");

    assertThat(table.build()).containsExactly(unreachable());
    assertThat(table.rows()).isEqualTo(FIRST);
  }

  @Test
  void anOutageChangesNoRowAndThenARunningJobFollowsIt() throws Exception {
    buildFirst();
    fill(LATER);
    try (AutoCloseable outage = outage()) {
      table.run();
      table.await(table::errors, List.of(unreachable()));
      assertThat(table.rows()).isEqualTo(FIRST);
    }

    table.await(table::rows, LATER);
    table.await(table::errors, List.of());

    fill(FIRST);
    table.await(table::rows, FIRST);
  }

  private static Map<String, String> named(int rows, int passing) {
    return IntStream.rangeClosed(1, rows)
        .boxed()
        .collect(Collectors.toMap(String::valueOf, id -> id <= passing ? "in" : "out"));
  }

  private void buildFirst() throws Exception {
    fill(FIRST);
    define(connections());
    assertThat(table.build()).isEmpty();
    assertThat(table.rows()).isEqualTo(FIRST);
  }
}
