package dev.composite.job.log;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.composite.config.value.Value;
import dev.composite.config.workspace.Workspace;
import dev.composite.job.failure.Attempts;
import dev.composite.operators.flow.Parcel;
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
    Handover handover = new Handover();
    ExecutorService thread = Executors.newSingleThreadExecutor();
    try (TransactionLog log = logged.open(Clock.systemUTC());
        TransactionLog.Tail tail =
            log.follow(
                "held",
                log.snapshotAndKeep(
                    "held", Shards.one(), () -> new EventSpool(logged.sources(), folder)))) {
      Future<?> tailing =
          thread.submit(
              () -> {
                new Tailing(tail, () -> new EventSpool(logged.sources(), folder), handover)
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

  @Test
  void aSpoolWithoutRoomNamesItsFolderAndNotTheSource(@TempDir Path folder) {
    Path scratch = folder.resolve("gone");
    try (EventSpool spool = new EventSpool(List.of(), scratch)) {
      LogEvent large = new LogEvent.Edit(0, null, List.of(Value.of("x".repeat(100_000))));
      spool.add(large);

      assertThatThrownBy(() -> new Attempts("The log", null).run(() -> spool.add(large)))
          .hasMessageContainingAll("scratch folder " + scratch, "Make room")
          .hasMessageNotContaining("connector");
    }
  }

  private static int takeAll(Handover handover) throws IOException {
    int events = 0;
    for (Shipment shipment = handover.take(); shipment != null; shipment = handover.take()) {
      try (EventSpool spool = shipment.spools().get(0)) {
        for (Parcel page = spool.take(); page != null; page = spool.take()) {
          events += page.count();
        }
      }
    }
    return events;
  }
}
