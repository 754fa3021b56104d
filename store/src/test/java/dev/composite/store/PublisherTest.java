package dev.composite.store;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.composite.config.table.ActivityCode;
import dev.composite.config.table.Finding;
import dev.composite.config.table.TableRow;
import dev.composite.config.value.Value;
import dev.composite.store.activity.Activity;
import dev.composite.store.activity.ActivityReader;
import dev.composite.store.delivery.Outbox;
import dev.composite.store.publish.Publisher;
import dev.composite.store.rows.Changes;
import dev.composite.store.rows.PublishedRows;
import dev.composite.store.rows.RowPages;
import dev.composite.store.rows.RowQuery;
import dev.composite.store.rows.StoredRow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Phaser;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PublisherTest extends PublishingJob {
  /** Three pages, one for each shard. */
  private static final int MANY = 2_800;

  @Test
  void aWindowIsOneNetDifferenceWithItsContributingSources() {
    put(1, "same", "{\"x\":1}");
    put(1, "edited", "{\"x\":1,\"y\":1}");
    put(1, "gone", "{\"x\":1}");
    commit(1);
    put(2, "same", "{\"x\":2}");
    put(2, "passing", "{\"x\":1}");
    put(3, "same", "{\"x\":1}");
    put(3, "passing", null);
    put(3, "edited", "{\"x\":1,\"y\":2}");
    put(3, "gone", null);
    put(3, "new", "{\"y\":1,\"x\":1}");
    commit(3);

    assertThat(activity().changes()).isEqualTo(new Changes(1, 1, 1));
    assertThat(rows())
        .containsExactly("edited 1,2 v2 [right]", "new 1,1 v2 [left, right]", "same 1, v1 [left]");
  }

  @Test
  void stagedChangesAreUnseenUntilTheirCommitAndSurviveARestart() {
    commit(1);
    put(2, "a", "{\"x\":2}");
    put(3, "a", "{\"x\":3}");
    publisher.stage();
    assertThat(rows()).isEmpty();

    publisher = new Publisher(store, "t", "first", SHARDS);
    commit(2);
    assertThat(rows()).containsExactly("a 2, v2 [left]");
    commit(3);
    assertThat(rows()).containsExactly("a 3, v3 [left]");
  }

  @Test
  void aReplayedCutChangesNothingAndAnIdleOneWritesNothing() {
    put(2, "a", "{\"x\":2}");
    assertThat(commit(2)).isTrue();
    put(1, "a", "{\"x\":1}");
    assertThat(commit(1)).isFalse();
    assertThat(commit(3)).isFalse();
    assertThat(rows()).containsExactly("a 2, v1 [left]");
  }

  @Test
  void aNewRunRemovesWhatItDoesNotHaveAndFencesTheOld() {
    IntStream.range(0, 2_500).forEach(number -> put(1, "k" + number, "{\"x\":1}"));
    publisher.putFinding(
        1, "note", Finding.ofSource(ActivityCode.UNMATCHED_KEYS, "left", "[1]", ""));
    commit(1);
    Publisher zombie = publisher;

    publisher = startJob("second");
    put(1, "k7", "{\"x\":1}");
    commit(1);
    assertThat(activity().changes()).isEqualTo(new Changes(0, 0, 2_499));
    assertThat(activity().entries()).isEmpty();

    zombie.putRow(2, "ghost", new TableRow("{}", 1, 1));
    assertThatThrownBy(zombie::stage).isInstanceOf(FencedException.class);
    assertThatThrownBy(() -> new Publisher(store, "t", "first", SHARDS))
        .isInstanceOf(FencedException.class);
    assertThat(rows()).containsExactly("k7 1, v1 [left]");
  }

  @Test
  void onlyExpressionErrorsExpire() {
    publisher.putFinding(
        1, "error", new Finding(ActivityCode.EXPRESSION_ERROR, "", "x", "[1]", "division by zero"));
    publisher.putFinding(1, "bad", Finding.ofSource(ActivityCode.BAD_RECORD, "left", "[1]", ""));
    commit(1);
    Function<Duration, List<ActivityCode>> errorsAfter =
        age -> {
          elapsed = age;
          return activity().errors().stream().map(entry -> entry.topic().code()).toList();
        };
    assertThat(errorsAfter.apply(Duration.ofDays(7).minusSeconds(1))).hasSize(2);
    assertThat(errorsAfter.apply(Duration.ofDays(7))).containsExactly(ActivityCode.BAD_RECORD);
  }

  @Test
  void aTenantSeesAndDeletesOnlyItsOwn() {
    put(1, "a", "{}");
    commit(1);
    try (Store other = Store.open(address("other"))) {
      assertThat(new ActivityReader(other).read("t")).isEqualTo(Activity.NOT_BUILT);
      assertThat(other.catalog().delete("t")).isFalse();
    }
    assertThat(store.catalog().delete("t")).isTrue();
    publisher = startJob("again");
    assertThat(rows()).isEmpty();
    assertThat(activity().history()).isEmpty();
  }

  @Test
  void aStoreOfANewerVersionOrAnotherFileIsRefused() throws IOException {
    store.update(
        handle ->
            handle.execute("UPDATE flyway_schema_history SET version = ?", Migrations.LATEST + 1));
    assertThatThrownBy(() -> Store.open(address("default")))
        .isInstanceOf(StoreException.class)
        .hasMessageContaining("newer version");
    Path text =
        Files.writeString(
            folder.resolve("notes.txt"), "Not a database, but long enough to have a header.");
    assertThatThrownBy(() -> Store.open(StoreAddress.ofFile(text, "default", clock)))
        .isInstanceOf(StoreException.class)
        .hasMessageContaining("notes.txt");
  }

  @Test
  void everyShardOfAPassReadsOneVersionWhateverIsPublishedMeanwhile() {
    putMany(1, "{\"x\":1}");
    commit(1);
    Queue<StoredRow> sent = new ConcurrentLinkedQueue<>();
    Phaser eachHasAPage = new Phaser(3);

    try (Store reader = Store.open(address("default"))) {
      Outbox outbox = new Outbox(new JobScope(reader, "t", "first"));
      outbox.read(
          table -> {
            putMany(2, "{\"x\":2}");
            commit(2);
            outbox.changes(
                false,
                0,
                SHARDS,
                shard ->
                    page -> {
                      eachHasAPage.arriveAndAwaitAdvance();
                      sent.addAll(page);
                    });
            return table;
          });
    }

    assertThat(sent).extracting(StoredRow::key).hasSize(MANY).doesNotHaveDuplicates();
    assertThat(sent).extracting(StoredRow::cells).containsOnly("{\"x\":1}");
  }

  @Test
  void aWindowOfSeveralPagesIsCountedAndWrittenAsOne() {
    putMany(1, "{\"x\":1,\"y\":1}");
    commit(1);
    List<String> cells =
        Arrays.asList("{\"x\":1,\"y\":2}", "{\"y\":1,\"x\":1}", null, "{\"x\":1,\"y\":1}");
    IntStream.range(0, MANY).forEach(number -> put(2, "k" + number, cells.get(number % 4)));
    put(2, "new", "{\"x\":\"a \\\"quoted\\\", {braced} NULL\"}");

    commit(2);

    assertThat(activity().changes()).isEqualTo(new Changes(1, MANY / 4, MANY / 4));
    assertThat(
            rows().stream()
                .collect(Collectors.groupingBy(row -> row.split(" ", 2)[1], Collectors.counting())))
        .isEqualTo(
            Map.of(
                "1,2 v2 [right]", MANY / 4L,
                "1,1 v1 [left, right]", MANY / 2L,
                "a \"quoted\", {braced} NULL, v2 [left]", 1L));
  }

  @Test
  void aLongRowIsStagedComparedFoundAndStoredSmall() {
    String text = "Zürich ".repeat(10_000);
    put(1, "long", "{\"x\":\"" + text + "\",\"y\":1}");
    publisher.stage();
    commit(1);
    put(2, "long", "{\"x\":\"" + text + "\",\"y\":2}");
    commit(2);

    assertThat(rows()).containsExactly("long " + text + ",2 v2 [right]");
    RowPages pages = new RowPages(store, "t", 10);
    assertThat(pages.after(null, RowQuery.searching("RICH")).orElseThrow().rows()).hasSize(1);
    assertThat(pages.after(null, RowQuery.searching("poor")).orElseThrow().rows()).isEmpty();
    String sql = "SELECT " + storedSize("cells") + " FROM table_rows";
    long bytes = store.read(handle -> handle.select(sql).mapTo(Long.class).one());
    assertThat(bytes).isLessThan(text.length() / 10);
  }

  @Test
  void tombstonesGoAfterThirtyDaysAndTheStoreSaysUpToWhichVersion() {
    put(1, "old", "{}");
    put(1, "recent", "{}");
    commit(1);
    put(2, "old", null);
    commit(2);
    long removal = publisher.version();
    Supplier<List<String>> kept =
        () ->
            PublishedRows.readChanges(
                    store,
                    "t",
                    (composite, after) -> {
                      try (Stream<StoredRow> rows = after.apply(0)) {
                        return rows.map(StoredRow::key).toList();
                      }
                    })
                .orElseThrow();

    elapsed = Duration.ofDays(30);
    put(3, "recent", null);
    commit(3);
    assertThat(kept.get()).containsExactly("old", "recent");

    elapsed = Duration.ofDays(31);
    publisher = new Publisher(store, "t", "first", SHARDS);
    commit(4);
    assertThat(kept.get()).containsExactly("recent");
    assertThat(store.catalog().find("t").orElseThrow().prunedVersion()).isEqualTo(removal);
  }

  @Test
  void aSubmissionStartsOnceAndNeverAgainAfterItIsReplaced() {
    Submission older = new Submission("t", "t.yaml", "plan", "older", List.of());
    store.catalog().admit(older);
    publisher = new Publisher(store, "t", "older", SHARDS);
    store.catalog().admit(older);
    assertThat(commit(1)).isTrue();

    store.catalog().admit(new Submission("t", "t.yaml", "plan", "newer", List.of()));
    assertThatThrownBy(() -> store.catalog().admit(older)).isInstanceOf(FencedException.class);
  }

  String storedSize(String column) {
    return "length(" + column + ")";
  }

  void putMany(long cut, String cells) {
    IntStream.range(0, MANY).forEach(number -> put(cut, "k" + number, cells));
  }

  private Activity activity() {
    return new ActivityReader(store).read("t");
  }

  List<String> rows() {
    return PublishedRows.read(
        store, "t", (columns, count, rows) -> rows.map(PublisherTest::describe).toList());
  }

  private static String describe(PublishedRows.PublishedRow row) {
    return row.key()
        + " "
        + row.values().stream().map(Value::text).collect(joining(","))
        + " v"
        + (row.version() - NOW.toEpochMilli() + 1)
        + " "
        + row.contributingSources();
  }
}
