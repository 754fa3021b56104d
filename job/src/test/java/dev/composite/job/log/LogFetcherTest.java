package dev.composite.job.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.value.Schema;
import dev.composite.job.fetch.Fetch;
import dev.composite.job.fetch.FetchEvent;
import dev.composite.job.fetch.Handover;
import dev.composite.job.fetch.Position;
import dev.composite.job.poll.ReadOptions;
import dev.composite.operators.flow.Batch;
import dev.composite.spi.Shards;
import dev.composite.store.Store;
import dev.composite.store.StoreAddress;
import dev.composite.store.sources.FollowedLogs;
import dev.composite.testkit.Patience;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogFetcherTest {
  private static final String SNAPSHOT = "begin, Description, Edit, EndOfSnapshot, commit at ";

  @TempDir private Path folder;
  private final Handover<Batch> handover = new Handover<>(1);
  private final ExecutorService thread = Executors.newSingleThreadExecutor();
  private LoggedSources logged;
  private StoreAddress store;

  @BeforeEach
  void start() throws IOException {
    logged = FakeLogConnector.define(folder, "");
    Clock stopped = Clock.fixed(Instant.parse("2026-01-01T00:00:00Z"), ZoneOffset.UTC);
    store = StoreAddress.ofFile(folder.resolve("store.db"), "default", stopped);
    try (Store opened = Store.open(store)) {
      opened.catalog().startJob("t", "t.yaml", "plan", "first", List.of());
    }
  }

  @AfterEach
  void stop() throws InterruptedException {
    thread.shutdownNow();
    assertThat(thread.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
  }

  @Test
  void aBuildTakesASnapshotAndLeavesNoSlot() throws Exception {
    run(ReadOptions.forBuild(store, ReadOptions.Reread.CURRENT), "").get(1, TimeUnit.MINUTES);

    assertThat(nextFetch()).isEqualTo(SNAPSHOT);
    assertThat(FakeLogConnector.CALLS).containsExactly("snapshot");
    assertThat(slots()).isEmpty();
  }

  @Test
  void aNewJobFollowsOnFromItsSnapshotUnderASlotThatTheStoreKnows() throws Exception {
    Future<?> unused = run(ReadOptions.forRun(store), "");

    assertThat(nextFetch()).isEqualTo(SNAPSHOT + "new");
    assertThat(nextFetch()).isEqualTo("commit at start");
    assertThat(FakeLogConnector.CALLS).containsExactly("release", "keep", "snapshot", "follow new");
    assertThat(slots()).containsOnlyKeys("erp");
  }

  @Test
  void aRestoredJobOnlyDescribesItsTablesAgain() throws Exception {
    Future<?> unused = run(ReadOptions.forRun(store), "old");

    assertThat(nextFetch()).isEqualTo("Description, commit at old");
    assertThat(FakeLogConnector.CALLS).containsExactly("follow old");
  }

  @Test
  void aLogThatCannotBeFollowedOnIsReleasedBeforeTheNewSnapshot() throws Exception {
    Future<?> unused = run(ReadOptions.forRun(store), FakeLogConnector.LOST);

    assertThat(nextFetch()).isEqualTo(SNAPSHOT + "new");
    assertThat(FakeLogConnector.CALLS).startsWith("follow lost", "release", "keep", "snapshot");
  }

  private Future<?> run(ReadOptions options, String cursor) {
    LogFetcher fetcher = new LogFetcher(logged, options.in("first"), Shards.one(), folder);
    return thread.submit(
        () -> {
          fetcher.run(Map.of(0, new Position(cursor, 0, !cursor.isEmpty(), Schema.NONE)), handover);
          return true;
        });
  }

  private Map<String, String> slots() {
    try (Store opened = Store.open(store)) {
      return new FollowedLogs(opened, "t").all();
    }
  }

  private String nextFetch() throws IOException {
    Fetch<Batch> fetch =
        Patience.waitUntil("a fetch has come").until(handover::take, Objects::nonNull);
    List<String> shown = new ArrayList<>();
    Consumer<LogEvent> show = logEvent -> shown.add(logEvent.getClass().getSimpleName());
    for (FetchEvent<Batch> event : fetch.events()) {
      if (event instanceof SpooledLogEvents changes) {
        changes.emit(page -> LogEvent.FORMAT.forEach(page.records(), show));
      } else if (event instanceof FetchEvent.CommitRead<Batch> commit) {
        shown.add("commit at " + commit.position().cursor());
      } else {
        shown.add(event instanceof FetchEvent.BeginRead ? "begin" : event.toString());
      }
    }
    return String.join(", ", shown);
  }
}
