package dev.composite.connectors.jdbc;

import static dev.composite.connectors.jdbc.TestConnections.newDatabase;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.composite.job.failure.Redaction;
import dev.composite.servers.Relay;
import dev.composite.servers.TestDatabase;
import dev.composite.store.Store;
import dev.composite.store.StoreAddress;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class FrozenServersIT {
  private static final Duration SHORT = Duration.ofSeconds(2);
  private static final String SILENT = "did not answer within 2 seconds";
  private static final String DONE = "done";

  private final ExecutorService threads = Executors.newCachedThreadPool();

  @AfterEach
  void stopThreads() {
    threads.shutdownNow();
  }

  /** They are in one test so that they wait side by side. */
  @Test
  void waitsForAFrozenServerEndWhileOneForABusyServerGoesOn() throws Exception {
    TestDatabase postgres = newDatabase("postgres");
    try (Relay frozen = new Relay(postgres);
        Relay frozenMaria = new Relay(newDatabase("maria"));
        Relay healthy = new Relay(postgres);
        Database reader = new Database(TestConnections.to(frozen.database(), SHORT), true);
        Database writer = new Database(TestConnections.to(frozen.database(), SHORT), false);
        Database maria = new Database(TestConnections.to(frozenMaria.database(), SHORT), true);
        Database busy = new Database(TestConnections.to(healthy.database()), true);
        Connection app = postgres.connect();
        Store store =
            Store.open(
                StoreAddress.parse(
                    frozen.database().urlWithLogin() + "&loginTimeout=2",
                    "t",
                    Clock.systemUTC()))) {
      store.catalog().find("t");
      frozen.freeze();
      frozenMaria.freeze();
      Future<?> stored = threads.submit(() -> store.catalog().find("t"));
      TestDatabase.rows(app, "SELECT pg_advisory_lock(1)");
      Future<String> slow = start(busy, "SELECT pg_advisory_lock(1)");
      List<Future<String>> hopeless =
          List.of(
              start(reader, "SELECT 1"),
              start(maria, "SELECT 1"),
              start(writer, "SELECT 'more than a socket takes" + " ".repeat(20 << 20) + "'"));

      for (Future<String> outcome : hopeless) {
        assertThat(outcome.get()).contains("Connection `erp`", SILENT, "`timeout`");
      }
      assertThatThrownBy(stored::get).hasMessageContaining("The store");
      healthy.awaitConnections(3); // Its own, an answered question, and the next.
      TestDatabase.rows(app, "SELECT pg_advisory_unlock(1)");
      assertThat(slow.get()).isEqualTo(DONE);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"postgres", "maria"})
  void anInterruptEndsTheWaitWhateverTheTimeout(String server) throws Exception {
    try (Relay relay = new Relay(newDatabase(server));
        Database database =
            new Database(TestConnections.to(relay.database(), Duration.ofHours(1)), false)) {
      relay.freeze();
      Future<String> outcome =
          threads.submit(
              () -> {
                Thread.currentThread().interrupt();
                return run(database, "SELECT 1");
              });

      assertThat(outcome.get()).startsWith("Connection `erp` failed").doesNotContain("`timeout`");
    }
  }

  private Future<String> start(Database database, String sql) {
    return threads.submit(() -> run(database, sql));
  }

  private static String run(Database database, String sql) {
    try {
      database.execute(sql);
      return DONE;
    } catch (SQLException failure) {
      return new Redaction(null).of(database.failure("failed", failure, ""));
    }
  }
}
