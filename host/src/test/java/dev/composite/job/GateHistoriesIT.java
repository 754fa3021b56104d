package dev.composite.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.table.Status;
import dev.composite.store.Store;
import dev.composite.store.activity.Activity;
import dev.composite.store.reviews.Review;
import dev.composite.store.rows.PublishedRows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Mixes changes, holds, decisions, task failures, restarts and builds. After every window, the
 * store must hold a join that has passed the checks or been approved.
 */
class GateHistoriesIT {
  private static final int STEPS = 30;
  private static final List<String> FILES = List.of("orders.csv", "customers.csv");

  private final Set<Status> seen = EnumSet.noneOf(Status.class);
  private final List<String> violations = new CopyOnWriteArrayList<>();

  /** What was published before the step in progress, and what that step should publish. */
  private volatile List<Set<String>> allowed;

  private Random random;
  private GateModel model;
  private TestTable table;
  private Probe probe;

  @Test
  void whatIsPublishedHasAlwaysPassedOrBeenApproved(@TempDir Path folder) throws Exception {
    for (int seed = 1; seed <= Integer.getInteger("histories.seeds", 3); seed++) {
      play(seed, Files.createDirectory(folder.resolve("seed-" + seed)));
    }
    assertThat(seen)
        .contains(
            Status.UP_TO_DATE,
            Status.FAILED,
            Status.PENDING_FANOUT_REVIEW,
            Status.PENDING_REMOVAL_REVIEW,
            Status.REJECTED);
  }

  private void play(int seed, Path folder) throws Exception {
    random = Seeds.random(seed);
    model = new GateModel(random);
    try (TestTable opened = new TestTable(folder);
        Probe watcher = new Probe();
        Store reader = Store.open(opened.address())) {
      table = opened;
      probe = watcher;
      probe.afterEachCut(() -> check(reader));
      table.define(GateModel.DEFINITION);
      table.write(FILES.get(0), model.content(0));
      table.write(FILES.get(1), model.content(1));
      Status status = expect();
      table.run(probe);
      for (int step = 0; step < STEPS; step++) {
        Status expected = status;
        table.await(
            "step " + step + " of seed " + seed + " is " + expected,
            () -> hasCaughtUp(expected) && rows(table.rows()).equals(model.published()));
        assertThat(violations).as("seed %s, step %s", seed, step).isEmpty();
        seen.add(status);
        status = step(status);
      }
      table.stop();
    }
  }

  private Status step(Status status) throws Exception {
    boolean stops = random.nextInt(5) == 0;
    if (stops) {
      table.stop();
    } else if (random.nextInt(3) == 0) {
      probe.failAt(Probe.USUAL_MOMENTS.get(random.nextInt(Probe.USUAL_MOMENTS.size())), 0);
    }
    boolean decides = status.isHeld() && status != Status.REJECTED && random.nextBoolean();
    Status next = decides ? decide() : change();
    if (stops) {
      if (random.nextInt(3) == 0) {
        assertThat(table.serial().build().status()).isEqualTo(next);
      }
      table.tuned(TestTable.CRAMPED, 1 + random.nextInt(3)).run(probe);
    }
    return next;
  }

  private Status decide() {
    Review.Ruling ruling = random.nextInt(3) == 0 ? Review.Ruling.REJECTED : Review.Ruling.APPROVED;
    model.decide(ruling);
    Status next = expect();
    table.decide(ruling);
    return next;
  }

  private Status change() throws IOException {
    int source = random.nextInt(2);
    model.change(source);
    Status next = expect();
    probe.awaitRead(source);
    table.write(FILES.get(source), model.content(source));
    return next;
  }

  private Status expect() {
    Set<String> before = model.published();
    Status status = model.settle();
    allowed = List.of(before, model.published());
    return status;
  }

  /**
   * A status may be the same before and after a step, so it alone does not show that the step has
   * been seen.
   */
  private boolean hasCaughtUp(Status expected) {
    if (!probe.hasRead() || !probe.isSettled()) {
      return false;
    }
    Activity activity = table.activity();
    return !activity.loading() && activity.status() == expected;
  }

  private void check(Store reader) {
    Set<String> rows = rows(TestTable.rows(reader));
    if (!allowed.contains(rows)) {
      violations.add(rows + " is neither of " + allowed);
    }
  }

  private static Set<String> rows(List<PublishedRows.PublishedRow> rows) {
    return rows.stream()
        .map(row -> row.values().get(0).text() + "|" + row.values().get(1).text())
        .collect(Collectors.toSet());
  }
}
