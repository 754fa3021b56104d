package dev.composite.job.log;

import dev.composite.config.value.Schema;
import dev.composite.config.workspace.Workspace;
import dev.composite.job.fetch.Fetch;
import dev.composite.job.fetch.Handover;
import dev.composite.operators.flow.Batch;
import dev.composite.servers.PostgresServer;
import dev.composite.servers.TestDatabase;
import dev.composite.spi.Connectors;
import dev.composite.spi.Shards;
import dev.composite.spi.TransactionLog;
import dev.composite.testkit.Patience;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.flink.core.io.InputStatus;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TailingIT {
  private static final int TRANSACTIONS = 40;
  private static final String SENDER =
      " FROM pg_stat_activity WHERE datname = current_database() AND query LIKE"
          + " 'START_REPLICATION%'";

  @Test
  void aReaderThatIsHeldBackPastTheServersTimeoutIsNotCutOff(@TempDir Path folder)
      throws Exception {
    TestDatabase erp = PostgresServer.shared().newDatabase();
    erp.execute(
        "ALTER DATABASE "
            + erp.rows("SELECT current_database()").get(0)
            + " SET wal_sender_timeout = '2s'",
        "CREATE TABLE t (id serial PRIMARY KEY, code text)");
    Files.writeString(folder.resolve("connections.yaml"), erp.connection("erp"));
    Files.writeString(
        folder.resolve("t.yaml"),
        "id: t\nsources: [{alias: t, connection: erp, table: t, read: log}]\ncolumns: all");
    LoggedSources logged =
        new LoggedSources(
            Workspace.load(folder, Connectors.installed()).planOf("t").orElseThrow(), "erp");
    Handover<Batch> handover = new Handover<>(1);
    LogFetches fetches = new LogFetches(List.of(0), List.of(Schema.NONE), folder);
    ExecutorService thread = Executors.newSingleThreadExecutor();
    try (TransactionLog log = logged.open();
        TransactionLog.Tail tail =
            log.follow(
                "held",
                log.snapshotAndKeep("held", Shards.one(), fetches::newSpool, Clock.systemUTC()),
                Clock.systemUTC())) {
      Future<?> tailing =
          thread.submit(
              () -> {
                new LogTailer(tail, fetches, handover, bytes -> {}, Clock.systemUTC())
                    .run(position -> {});
                return true;
              });
      for (int transaction = 0; transaction < TRANSACTIONS; transaction++) {
        erp.execute("INSERT INTO t (code) SELECT repeat('x', 1000) FROM generate_series(1, 1000)");
      }

      Patience.waitUntil("the server has been unable to send for twice its timeout")
          .failFast(tailing::isDone)
          .until(
              () ->
                  erp.rows(
                          "SELECT wait_event" + SENDER + " AND query_start < now() - interval '5s'")
                      .equals(List.of("WalSenderWriteData")));
      AtomicInteger rows = new AtomicInteger();
      Patience.waitUntil("every row has come")
          .failFast(tailing::isDone)
          .until(() -> rows.addAndGet(takeAll(handover)) == TRANSACTIONS * 1_000);
    } finally {
      thread.shutdownNow();
    }
  }

  private static int takeAll(Handover<Batch> handover) throws IOException {
    AtomicInteger rows = new AtomicInteger();
    for (Fetch<Batch> fetch = handover.take(); fetch != null; fetch = handover.take()) {
      if (fetch.events().get(0) instanceof SpooledLogEvents changes) {
        while (changes.emit(page -> rows.addAndGet(page.count())) == InputStatus.MORE_AVAILABLE) {}
      }
      fetch.discard();
    }
    return rows.get();
  }
}
