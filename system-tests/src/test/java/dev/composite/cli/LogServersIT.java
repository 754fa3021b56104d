package dev.composite.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.servers.PostgresServer;
import dev.composite.servers.TestDatabase;
import dev.composite.testkit.Patience;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code read: log}, on a server of its own. Each case begins with PostgreSQL's defaults. */
class LogServersIT {
  private static final String SLOTS =
      "SELECT temporary FROM pg_replication_slots WHERE database = current_database()";
  private static final String PUBLICATIONS = "SELECT pubname FROM pg_publication";

  private static PostgresServer server;

  @TempDir private Path folder;
  private TestDatabase erp;
  private Shell shell;

  @BeforeAll
  static void start() throws Exception {
    server = PostgresServer.separate();
  }

  @BeforeEach
  void create() throws Exception {
    server.set("max_slot_wal_keep_size", "-1");
    erp = server.newDatabase();
    erp.execute(
        "CREATE TABLE t (id int PRIMARY KEY, n int)", "INSERT INTO t VALUES (1, 10), (2, 20)");
    shell = Shell.serial(folder);
    shell.write("connections.yaml", erp.connection("erp"));
    shell.write(
        "t.yaml",
        "id: t\n"
            + "window: 150ms\n"
            + "sources: [{alias: t, connection: erp, table: t, read: log}]\n"
            + "columns: all");
  }

  @AfterAll
  static void remove() {
    server.close();
  }

  @Test
  void aServerThatIsRestoredUnderAJobIsReadAgain(@TempDir Path backup) throws Exception {
    server.boundSlots();
    try (BackgroundRun run = shell.run()) {
      follow(run);
      server.copyTo(backup);
      follow(run, "UPDATE t SET n = 0", "CREATE TABLE busy AS SELECT generate_series(1, 10000)");
      follow(run, "UPDATE t SET n = 1");
      server.restoreFrom(backup);
      erp.execute("INSERT INTO t VALUES (3, 30)");
      run.await(() -> history().contains("restored"), true);
      follow(run);
      follow(run, "UPDATE t SET n = 2 WHERE id = 1");
    }
  }

  @Test
  void aSlotIsTemporaryUntilTheServerBoundsItsLog() throws Exception {
    String mend = "ALTER SYSTEM SET max_slot_wal_keep_size";
    try (BackgroundRun run = shell.run()) {
      follow(run);
      assertThat(erp.rows(SLOTS)).containsExactly("t");
      assertThat(shell.activity().get("notes").toString()).contains("LOG_UNBOUNDED", mend);
    }
    Patience.waitUntil("the slot has ended").until(() -> erp.rows(SLOTS).isEmpty());
    assertThat(erp.rows(PUBLICATIONS)).isEmpty();
    assertThat(shell.call("check").out()).contains(mend);

    erp.execute("UPDATE t SET n = 0 WHERE id = 2");
    try (BackgroundRun run = shell.run()) {
      follow(run);
      assertThat(shell.activity().get("changes").toString())
          .isEqualTo("{\"inserted\":0,\"updated\":1,\"removed\":0}");
      server.boundSlots();
      run.await(() -> shell.activity().get("notes").size(), 0);
      run.await(() -> erp.rows(SLOTS), List.of("f"));
    }

    server.set("max_slot_wal_keep_size", "-1");
    try (BackgroundRun run = shell.run()) {
      follow(run, "UPDATE t SET n = 5");
      assertThat(erp.rows(SLOTS)).containsExactly("f");
      assertThat(shell.activity().get("notes").toString()).contains("without end", mend);
      assertThat(history()).containsOnlyOnce("were read again");
    }
  }

  private void follow(BackgroundRun run, String... statements) throws SQLException {
    erp.execute(statements);
    run.await(
        () -> shell.csv().lines().skip(1).map(line -> line.replace(',', '|')).sorted().toList(),
        erp.rows("SELECT * FROM t ORDER BY id"));
  }

  private String history() {
    return shell.activity().get("history").findValuesAsText("note").toString();
  }
}
