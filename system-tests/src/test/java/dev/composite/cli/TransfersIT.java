package dev.composite.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.servers.PostgresServer;
import dev.composite.servers.TestDatabase;
import dev.composite.store.Store;
import dev.composite.store.StoreAddress;
import dev.composite.testkit.Patience;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Money moves between two tables while their job fails and is killed. {@code -Dfaults.kills=20}
 * sets how often.
 */
class TransfersIT {
  private static final int KILLS = Integer.getInteger("faults.kills", 1);
  private static final int ACCOUNTS = 10_000;
  private static final String TOTAL = String.valueOf(2 * 100L * ACCOUNTS);
  private static final String DEFINITION =
      """
      id: money
      window: 200ms
      sources:
        - {alias: a, connection: bank, table: a, read: log}
        - {alias: b, connection: bank, table: b, read: log}
      union: {}
      key: [branch]
      columns:
        - {name: branch, from: branch}
        - {name: amount, rollup: sum, from: amount}
      bound: [{connection: bank, table: money, atomic: true}]
      """;

  /** Each version's sum, as its commit is about to make it visible. */
  private static final String WITNESS =
      """
      CREATE TABLE public.sums (total numeric);
      CREATE FUNCTION public.add_up() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        INSERT INTO public.sums SELECT sum((cells::json ->> 'amount')::numeric) FROM composite.table_rows WHERE removed_at IS NULL;
        RETURN NULL; END $$;
      CREATE CONSTRAINT TRIGGER add_up AFTER INSERT ON composite.history INITIALLY DEFERRED FOR EACH ROW
        WHEN (NEW.kind IN ('BUILD', 'WINDOW')) EXECUTE FUNCTION public.add_up()
      """;

  private final AtomicBoolean ends = new AtomicBoolean();
  private final AtomicInteger largeTransfers = new AtomicInteger();
  private final Set<String> boundSums = ConcurrentHashMap.newKeySet();
  private TestDatabase bank;
  private TestDatabase store;

  @Test
  void noWindowAndNoMomentOfAnAtomicTableHasHalfOfOne(@TempDir Path folder) throws Exception {
    createDatabases();
    String[] options = {"--store", store.urlWithLogin(), "--parallelism", "2"};
    Random random = new Random(Long.getLong("faults.seed", 1));
    ExecutorService threads = Executors.newCachedThreadPool();
    try (Shell shell = new Shell(folder)) {
      shell.write("connections.yaml", bank.connection("bank"));
      shell.write("money.yaml", DEFINITION);
      List<Future<?>> load = new ArrayList<>();
      for (int kill = 0; kill < KILLS; kill++) {
        Process victim = shell.start("run", options);
        WatchedRun job = WatchedRun.of(shell, victim);
        if (load.isEmpty()) {
          awaitWindows(job, 1);
          load.add(threads.submit(() -> transfer(new Random(1))));
          load.add(threads.submit(this::watchTheBoundTable));
        }
        largeTransfers.incrementAndGet();
        awaitWindows(job, 3);
        failATask(job);
        largeTransfers.incrementAndGet();
        awaitWindows(job, 1 + random.nextInt(2));
        victim.destroyForcibly().waitFor();
      }
      try (BackgroundRun last = shell.run(options)) {
        last.expectRestarts();
        awaitWindows(WatchedRun.of(last), 3);
        ends.set(true);
        for (Future<?> thread : load) {
          thread.get();
        }
        last.await(
            () ->
                bank.rows("SELECT branch, amount FROM money WHERE _removed_at IS NULL ORDER BY 1"),
            bank.rows(
                "SELECT branch, sum(amount) FROM (TABLE a UNION ALL TABLE b) accounts GROUP BY 1"
                    + " ORDER BY 1"));
      }
      assertThat(store.rows("SELECT DISTINCT total FROM sums")).containsExactly(TOTAL);
      assertThat(boundSums).containsExactly(TOTAL);
      assertThat(store.rows("SELECT note FROM composite.history WHERE kind = 'SNAPSHOT'"))
          .isEmpty();
    } finally {
      ends.set(true);
      threads.shutdown();
    }
  }

  private void createDatabases() throws Exception {
    bank = PostgresServer.shared().newDatabase();
    store = PostgresServer.shared().newDatabase();
    Store.open(StoreAddress.parse(store.urlWithLogin(), "default", Clock.systemUTC())).close();
    store.execute(WITNESS);
    for (String table : List.of("a", "b")) {
      bank.execute(
          "CREATE TABLE " + table + " (id int PRIMARY KEY, branch int, amount bigint)",
          "INSERT INTO %s SELECT n, n %% 100 + %s, 100 FROM generate_series(1, %s) n"
              .formatted(table, table.equals("a") ? 0 : 100, ACCOUNTS));
    }
  }

  private void failATask(WatchedRun job) throws SQLException {
    store.execute("ALTER TABLE sums ADD CONSTRAINT refuse CHECK (FALSE) NOT VALID");
    job.await("a task has failed", () -> job.output().contains("restarting"));
    store.execute("ALTER TABLE sums DROP CONSTRAINT refuse");
  }

  private void awaitWindows(WatchedRun job, int more) {
    String count = "SELECT count(*) FROM sums";
    long wanted = Long.parseLong(store.rows(count).get(0)) + more;
    job.await("windows keep coming", () -> Long.parseLong(store.rows(count).get(0)) >= wanted);
  }

  /**
   * A large one changes every account, which is more than a spool keeps in memory. The server sets
   * the pace.
   */
  private boolean transfer(Random random) throws SQLException {
    try (Connection connection = bank.connect();
        Statement statement = connection.createStatement()) {
      while (!ends.get()) {
        boolean isLarge = largeTransfers.getAndUpdate(due -> Math.max(0, due - 1)) > 0;
        int amount = random.nextInt(1, 50);
        String[] rows =
            Stream.generate(() -> isLarge ? "TRUE" : "id = " + random.nextInt(1, ACCOUNTS))
                .limit(2)
                .toArray(String[]::new);
        statement.execute(
            "BEGIN; UPDATE a SET amount = amount - %1$s WHERE %2$s; SELECT pg_sleep(0.005); UPDATE b SET amount = amount + %1$s WHERE %3$s; COMMIT"
                .formatted(amount, rows[0], rows[1]));
      }
    }
    return true;
  }

  private boolean watchTheBoundTable() throws SQLException {
    Patience.waitUntil("the table is loaded")
        .until(() -> bank.rows("SELECT count(*) FROM money").equals(List.of("200")));
    try (Connection connection = bank.connect()) {
      while (!ends.get()) {
        boundSums.addAll(
            TestDatabase.rows(
                connection,
                "SELECT sum(amount) FROM money, pg_sleep(0.005) WHERE _removed_at IS NULL"));
      }
    }
    return true;
  }
}
