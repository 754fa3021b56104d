package dev.composite.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.composite.config.table.Status;
import dev.composite.config.table.TableLayout;
import dev.composite.store.log.DamagedSegmentException;
import dev.composite.store.publish.Restores;
import dev.composite.store.publish.Retention;
import dev.composite.store.rows.ChangePosition;
import dev.composite.store.rows.Fold;
import dev.composite.store.rows.PublishedRows;
import dev.composite.store.rows.RowPages;
import dev.composite.store.rows.RowQuery;
import dev.composite.store.rows.StoredRow;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** How versions are folded, read back and thinned. */
class LogTest extends PublishingJob {
  /** Too many to be folded in their commit, and enough for several blocks. */
  private static final int MANY = 1_500;

  private static final String PADDING = "p".repeat(300);

  private long cut;

  @Test
  void aLargeVersionReachesTargetsAtOnceAndPeopleOnceItIsFolded() {
    publishMany(1);
    assertThat(changesAfter(0)).hasSize(MANY);
    assertThat(count("table_rows")).isZero();
    assertThat(firstPage().columns()).isEmpty();
    assertThat(activity().loading()).as("a build waits for its rows").isTrue();
    fold();
    long first = publisher.version();

    publishMany(2);
    put("k0", null);
    commit(++cut);
    assertThat(activity().loading()).as("nobody waits for a later window").isFalse();
    assertThat(firstPage().version()).isEqualTo(first);
    assertThat(rows()).hasSize(MANY).allMatch(row -> row.contains(" 1,"));

    fold();
    assertThat(firstPage().version()).isEqualTo(publisher.version());
    assertThat(rows()).hasSize(MANY - 1).allMatch(row -> row.endsWith(" v2 [left]"));
  }

  @Test
  void aWindowThatOnlyInsertsIsPublishedInTheSegmentsThatItCameIn() {
    for (String key : List.of("a", "c", "e")) {
      put(key, "{\"x\":1}");
      seal();
    }
    commit(++cut);

    assertThat(count("segments")).isEqualTo(3);
    assertThat(changesAfter(0)).hasSize(3);
    assertThat(activity().rows()).isEqualTo(3);
  }

  @Test
  void aRowThatIsInsertedTwiceInOneWindowCountsOnce() {
    for (String cells : Arrays.asList("{\"x\":1}", null, "{\"x\":2}")) {
      put("a", cells);
      seal();
    }
    commit(++cut);

    assertThat(changesAfter(0)).hasSize(1);
    assertThat(activity().rows()).isEqualTo(1);
  }

  @Test
  void aReaderFoldsWhatAKilledJobHasLeft() {
    publishMany(1);
    elapsed = Fold.LONGEST_LAG.plusSeconds(1);
    assertThat(rows()).hasSize(MANY);
  }

  @Test
  void aReaderDoesNotWaitForALongFold() {
    put("a", "{\"x\":1}");
    commit(++cut);
    publishMany(1);
    elapsed = Fold.LONGEST_LAG.plusSeconds(1);
    long tableId = publisher.reread().tableId();

    try (Store folding = Store.open(address("default"))) {
      folding.update(
          handle -> {
            Fold.lock(handle, tableId);
            assertThat(rows()).hasSize(1);
          });
    }
    assertThat(rows()).hasSize(MANY + 1);
  }

  @Test
  void aRemovedRowLeavesTheLogThoughLaterVersionsKeepComing() {
    put("gone", "{\"x\":0}");
    commit(++cut);
    put("gone", null);
    commit(++cut);
    for (int window = 1; window <= 3 * 32; window++) {
      elapsed = elapsed.plusHours(8);
      put("busy", "{\"x\":" + window + "}");
      commit(++cut);
      new Retention(job()).apply();
    }

    assertThat(changesAfter(0)).map(StoredRow::key).containsExactly("busy");
  }

  @Test
  void aChangeOfColumnsIsFoldedInItsOwnCommit() {
    publishMany(1);
    TableLayout narrower = new TableLayout(LAYOUT.aliases(), LAYOUT.columns().subList(0, 1));
    commit(++cut, true, state(Status.UP_TO_DATE, narrower));

    assertThat(firstPage().version()).isEqualTo(publisher.version());
    assertThat(firstPage().columns()).containsExactly("x");
  }

  @Test
  void theSameValuesInAnotherOrderMakeNoVersionAndStillReachTheRows() {
    put("a", "{\"x\":1,\"y\":2}");
    commit(++cut);
    long version = publisher.version();
    put("a", "{\"y\":2,\"x\":1}");
    commit(++cut);

    assertThat(publisher.version()).isEqualTo(version);
    assertThat(firstPage().rows().get(0).stored())
        .isEqualTo(new StoredRow("a", "{\"y\":2,\"x\":1}", version, "[\"left\",\"right\"]", null));
  }

  /**
   * Whatever has been folded, merged or dropped, a reader at any version gets just what it lacks.
   */
  @Test
  void everyVersionCanBeGoneOnFrom() {
    Random random = new Random(1);
    Map<String, String> cells = new HashMap<>();
    Map<String, Long> changedIn = new TreeMap<>();
    List<Long> versions = new ArrayList<>(List.of(0L));
    for (int window = 1; window <= 80; window++) {
      elapsed = elapsed.plusSeconds(5);
      Set<String> changed = new HashSet<>();
      for (int key : random.ints(window % 5 == 0 ? MANY : 5, 0, 4 * MANY).distinct().toArray()) {
        String row = random.nextInt(4) == 0 ? null : "{\"x\":" + random.nextInt(3) + "}";
        if (!Objects.equals(cells.put("k" + key, row), row)) {
          changed.add("k" + key);
        }
        put("k" + key, row);
      }
      commit(++cut);
      changed.forEach(key -> changedIn.put(key, publisher.version()));
      versions.add(publisher.version());
      if (random.nextInt(3) == 0) {
        fold();
        new Retention(job()).apply();
      }

      long from = versions.get(random.nextInt(versions.size()));
      List<String> lacked = new ArrayList<>();
      changedIn.forEach(
          (key, version) ->
              lacked.add(version > from ? key + " " + version + " " + cells.get(key) : null));
      lacked.removeIf(Objects::isNull);
      assertThat(changesAfter(from).stream().map(LogTest::describe).toList().equals(lacked))
          .as("the changes after %s, in window %s", from, window)
          .isTrue();
    }
    assertThat(store.catalog().find("t").orElseThrow().fold().logStart()).isPositive();
  }

  @Test
  void theLogStaysBoundedBehindADeadTarget() {
    publisher = startJob("without history", edition("plan", Duration.ZERO));
    put("quiet", "{\"x\":0}");
    commit(++cut);
    long dead = publisher.version();
    for (int window = 1; window <= 150; window++) {
      elapsed = elapsed.plusSeconds(30);
      put("busy", "{\"x\":" + window % 2 + "}");
      commit(++cut);
      new Retention(job()).apply();
    }
    assertThat(count("segments")).isLessThan(40);
    assertThat(changesAfter(dead))
        .map(LogTest::describe)
        .containsExactly("busy " + publisher.version() + " {\"x\":0}");

    for (int window = 1; window <= 20; window++) {
      elapsed = elapsed.plusSeconds(30);
      publishMany(window);
      fold();
      new Retention(job()).apply();
    }
    assertThat(count("segments")).isLessThan(20);
    assertThat(changesAfter(dead)).hasSize(MANY + 1);
  }

  @Test
  void keysAndChecksumsAreTheSameBeforeAndAfterAFold() {
    publishMany(1);
    fold();
    publishMany(2);
    put("k7", null);
    commit(++cut);
    Supplier<List<Object>> seen =
        () ->
            PublishedRows.readLatest(
                    store,
                    "t",
                    latest ->
                        List.<Object>of(
                            latest.checksum(), latest.find(List.of("k7", "k999", "k1", "none"))))
                .orElseThrow();
    List<Object> unfolded = seen.get();
    fold();

    assertThat(unfolded).isEqualTo(seen.get());
    assertThat((Map<?, ?>) unfolded.get(1)).hasSize(3);
  }

  @Test
  void aReaderOfChangesMissesNoneThatComesBehindItsCursor() {
    List.of("a", "b", "c").forEach(key -> put(key, "{\"x\":1}"));
    commit(++cut);
    RowPages pages = new RowPages(store, "t", 2);
    RowPages.StoredPage first = pages.changesFrom(ChangePosition.startingAfter(0)).orElseThrow();
    long version = publisher.version();
    put("a", null);
    commit(++cut);

    // A cursor from before the log had no pass in it.
    for (RowPages.RowPosition place :
        List.of(first.places().get(1), new RowPages.RowPosition("b", List.of()))) {
      RowPages.StoredPage next = pages.changesFrom(ChangePosition.of(place, version)).orElseThrow();
      assertThat(next.rows())
          .map(row -> row.stored().key() + " " + row.stored().isRemoved())
          .containsExactly("c false", "a true");
      assertThat(next.more()).isFalse();
    }
    assertThat(first.more()).isTrue();
  }

  @Test
  void aDamagedSegmentThatIsFoldedIsNamedAndThenPassedOver() {
    put("a", "{\"x\":1}");
    commit(++cut);
    damageEveryBlock();

    assertThatThrownBy(() -> changesAfter(0))
        .isInstanceOf(DamagedSegmentException.class)
        .hasMessageMatching("Segment \\d+ of version " + publisher.version() + " is damaged.*");
    assertThat(changesAfter(0)).map(StoredRow::key).containsExactly("a");
    assertThat(publisher.reread().damage()).isEmpty();
  }

  @Test
  void aDamagedSegmentThatIsNotFoldedStopsItsJobAndTheNextRunSendsEveryRow() {
    put("a", "{\"x\":1}");
    commit(++cut);
    publishMany(1);
    damageEveryBlock();
    assertThatThrownBy(this::fold).isInstanceOf(DamagedSegmentException.class);
    assertThatThrownBy(publisher::reread).hasMessageContaining("is damaged");
    elapsed = Fold.LONGEST_LAG.plusSeconds(1);
    assertThat(rows()).as("people still get what was folded").hasSize(1);
    elapsed = Duration.ZERO;

    store.catalog().startJob("t", "t.yaml", "plan", "second", List.of());
    Restores.foldOrDropTheLog(job());
    assertThat(activity().rows()).isOne();
    assertThat(activity().history().get(0).note()).contains("is damaged");
    publisher = startJob("second");
    put("a", "{\"x\":1}");
    publishMany(1);

    assertThat(rows()).hasSize(MANY + 1).allMatch(row -> row.contains(" v3 "));
    assertThat(publisher.stored().prunedVersion()).isEqualTo(publisher.version());
  }

  private void publishMany(int x) {
    IntStream.range(0, MANY)
        .forEach(key -> put("k" + key, "{\"x\":" + x + ",\"y\":\"" + PADDING + "\"}"));
    commit(++cut);
  }

  private void damageEveryBlock() {
    store.update(
        handle ->
            handle.execute("UPDATE segment_blocks SET content = ?", (Object) new byte[] {1, 2}));
  }

  private RowPages.StoredPage firstPage() {
    return new RowPages(store, "t", 1).after(null, RowQuery.ALL).orElseThrow();
  }

  private static String describe(StoredRow row) {
    return row.key() + " " + row.version() + " " + (row.isRemoved() ? null : row.cells());
  }
}
