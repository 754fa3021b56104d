package dev.composite.job.publish;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.gate.GateOutcome;
import dev.composite.config.table.Status;
import dev.composite.config.table.TableLayout;
import dev.composite.config.table.TableRow;
import dev.composite.config.table.TableState;
import dev.composite.store.JobScope;
import dev.composite.store.Store;
import dev.composite.store.StoreAddress;
import dev.composite.store.StoreException;
import dev.composite.store.StoredComposite;
import dev.composite.store.log.SealedSegment;
import dev.composite.store.publish.Publisher;
import dev.composite.store.rows.RowComparison;
import dev.composite.store.rows.RowEntry;
import dev.composite.testkit.Patience;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FolderTest {
  private static final int TOO_MANY_FOR_A_COMMIT = 1_001;
  private static final TableLayout LAYOUT = new TableLayout(List.of("s"), List.of());

  @TempDir private Path folder;
  private volatile Instant now = Instant.parse("2026-01-01T00:00:00Z");
  private final Clock clock = ((InstantSource) () -> now).withZone(ZoneOffset.UTC);
  private final List<Throwable> failures = new CopyOnWriteArrayList<>();
  private final AtomicInteger folds = new AtomicInteger();
  private Store store;
  private Publisher publisher;
  private Folder tested;
  private int cut;

  @BeforeEach
  void startRun() {
    store = connect();
    store.catalog().startJob("t", "t.yaml", "plan", "run", List.of());
    publisher = new Publisher(store, "t", "run");
  }

  @AfterEach
  void stop() {
    tested.close();
    store.close();
    assertThat(failures).isEmpty();
  }

  @Test
  void aBusyTableIsFoldedAsRarelyAsItsLagAllowsAndAQuietOneAtOnce() {
    // By the clock, each fold takes two seconds.
    start(
        () -> {
          folds.incrementAndGet();
          now = now.plusSeconds(2);
          return connect();
        });
    publish();
    awaitLevel(false);

    for (int second = 0; second < 20; second++) {
      publish();
      tested.tend(publisher.reread(), false);
    }
    Patience.waitUntil("the folder rests").until(() -> !tested.isAtWork());
    assertThat(folds).hasValue(1);
    now = now.plusSeconds(2);
    awaitLevel(false);

    publish();
    awaitLevel(true);
    assertThat(folds).hasValue(3);
  }

  @Test
  void withoutAConnectionOfItsOwnItFoldsThroughTheJobs() {
    start(
        () -> {
          throw new StoreException("There are too many connections.", null);
        });
    publish();
    awaitLevel(false);

    assertThat(publisher.reread().fold().rows()).isEqualTo(TOO_MANY_FOR_A_COMMIT);
  }

  @Test
  void aTableThatNoLongerChangesStillForgetsItsOldVersions() {
    start(this::connect);
    publish();
    now = now.plusSeconds(60);
    awaitLevel(true);
    assertThat(publisher.reread().fold().logStart()).isZero();

    now = now.plus(Duration.ofDays(31));
    Patience.waitUntil("the log is thinned")
        .until(
            () -> {
              tested.tend(publisher.reread(), true);
              return publisher.reread().fold().logStart() == publisher.version();
            });
  }

  private void start(Supplier<Store> connect) {
    tested = new Folder(new JobScope(store, "t", "run"), connect, failures::add);
  }

  private void awaitLevel(boolean isQuiet) {
    Patience.waitUntil("the rows are folded, and the folder rests")
        .until(
            () -> {
              if (tested.isAtWork()) {
                return false;
              }
              StoredComposite table = publisher.reread();
              tested.tend(table, isQuiet);
              return !table.isFoldBehind();
            });
  }

  /** Commits a version of new rows, a second later. */
  private void publish() {
    now = now.plusSeconds(1);
    cut++;
    RowComparison comparison = new RowComparison(LAYOUT, LAYOUT);
    Stream<RowEntry> rows =
        IntStream.range(0, TOO_MANY_FOR_A_COMMIT)
            .mapToObj(row -> cut + "/" + row)
            .sorted()
            .flatMap(key -> comparison.entry(key, null, new TableRow("{}", 1, 1)).stream());
    TableState state = TableState.without(Status.UP_TO_DATE, List.of());
    publisher.commit(
        new Publisher.Window(cut, true, true, state, GateOutcome.NONE, true),
        SealedSegment.of(RowEntry.FORMAT, 0, rows).stream().toList());
  }

  private Store connect() {
    return Store.open(StoreAddress.ofFile(folder.resolve("store.db"), "default", clock));
  }
}
