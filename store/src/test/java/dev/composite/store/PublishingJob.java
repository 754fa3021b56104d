package dev.composite.store;

import dev.composite.config.gate.GateOutcome;
import dev.composite.config.table.Status;
import dev.composite.config.table.TableLayout;
import dev.composite.config.table.TableRow;
import dev.composite.config.table.TableState;
import dev.composite.spi.Shards;
import dev.composite.store.publish.Publisher;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a new store, and a job that publishes the table "t" to it. */
abstract class PublishingJob {
  static final Instant NOW = Instant.parse("2026-01-01T00:00:00Z");

  static final Shards SHARDS = new Shards(3);
  static final TableLayout LAYOUT =
      new TableLayout(List.of("left", "right"), List.of(column("x", 1), column("y", 2)));

  @TempDir Path folder;

  /** How far the store's clock is past {@link #NOW}. */
  volatile Duration elapsed = Duration.ZERO;

  final Clock clock = ((InstantSource) () -> NOW.plus(elapsed)).withZone(ZoneOffset.UTC);

  Store store;
  Publisher publisher;

  @BeforeEach
  void start() {
    store = Store.open(address("default"));
    publisher = startJob("first");
  }

  @AfterEach
  void close() {
    store.close();
  }

  StoreAddress address(String tenant) {
    return StoreAddress.ofFile(folder.resolve("a store?#%.db"), tenant, clock);
  }

  Publisher startJob(String runId) {
    store.catalog().startJob("t", "t.yaml", "plan", runId, List.of());
    return new Publisher(store, "t", runId, SHARDS);
  }

  void put(long cut, String key, String cells) {
    publisher.putRow(cut, key, cells == null ? null : new TableRow(cells, 3, 3));
  }

  boolean commit(long cut) {
    return publisher.commit(
        new Publisher.Window(
            cut,
            true,
            true,
            new TableState(
                Status.UP_TO_DATE,
                LAYOUT,
                List.of(),
                List.of(),
                null,
                null,
                List.of(),
                List.of(),
                List.of()),
            GateOutcome.NONE,
            true));
  }

  private static TableLayout.Column column(String name, long sources) {
    return new TableLayout.Column(
        name, List.of(new TableLayout.ColumnFeed(TableLayout.ColumnFeed.Rule.ALL, sources)), null);
  }
}
