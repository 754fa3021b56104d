package dev.composite.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.servers.MariaServer;
import dev.composite.servers.PostgresServer;
import dev.composite.servers.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Bound tables take each window in one transaction. These windows have several pages. */
class AtomicTablesIT {
  private static final int ROWS = 2_500;
  private static final String VALUES =
      "SELECT v, count(*) FROM t WHERE _removed_at IS NULL GROUP BY v ORDER BY v";

  @TempDir private Path folder;

  private Shell shell;
  private TestDatabase app;

  @Test
  void aLoadAWindowAndARebuildAreEachOneTransaction() throws Exception {
    use(PostgresServer.shared().newDatabase());
    app.execute(
        "CREATE TABLE known (v text PRIMARY KEY)",
        "INSERT INTO known VALUES ('a'), ('b'), ('c')",
        "CREATE TABLE t (id integer, v text REFERENCES known DEFERRABLE INITIALLY DEFERRED, tx"
            + " bigint)",
        "CREATE FUNCTION stamp() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN NEW.tx ="
            + " txid_current(); RETURN NEW; END $$",
        "CREATE TRIGGER stamp BEFORE INSERT OR UPDATE ON t FOR EACH ROW EXECUTE FUNCTION stamp()");
    String transactions = "SELECT count(*) FROM t GROUP BY tx ORDER BY 1";
    write(0, "a", "");
    try (BackgroundRun run = shell.run()) {
      run.await(() -> app.rows(VALUES), List.of("a|2500"));
      assertThat(app.rows(transactions)).containsExactly("2500");

      write(100, "b", "9999,unknown\n");
      run.await(() -> app.rows(VALUES), List.of("b|2500"));
      assertThat(app.rows(transactions)).containsExactly("2600");
      run.await(shell::errors, List.of("NOT_DELIVERED 1"));
    }
    write(0, "c", "");
    shell.call("build");
    assertThat(app.rows(VALUES)).containsExactly("c|2500");
    assertThat(app.rows(transactions)).containsExactly("2600");
  }

  @ParameterizedTest
  @ValueSource(strings = {"postgres", "maria"})
  void aLockedRowKeepsItsWindowWaitingOnlyForAWhile(String server) throws Exception {
    use(
        server.equals("maria")
            ? MariaServer.shared().newDatabase()
            : PostgresServer.shared().newDatabase());
    app.execute("CREATE TABLE t (id integer PRIMARY KEY, v varchar(5))");
    write(0, "a", "");
    try (BackgroundRun run = shell.run();
        Connection session = app.connect()) {
      run.await(() -> app.rows(VALUES), List.of("a|2500"));
      session.setAutoCommit(false);
      TestDatabase.rows(session, "SELECT v FROM t WHERE id = 999 FOR UPDATE");
      write(0, "b", "9999,far too long\n");
      run.await(() -> app.rows(VALUES).equals(List.of("a|2500")), false);
      assertThat(app.rows(VALUES)).containsExactly("a|1", "b|2499");
      run.await(shell::errors, List.of("NOT_DELIVERED 2"));
      assertThat(shell.activity().at("/errors/0/samples").toString()).contains("keeps it locked");

      write(0, "c", "9999,far too long\n");
      run.await(() -> app.rows(VALUES), List.of("a|1", "c|2499"));
      session.rollback();
      run.await(shell::errors, List.of("NOT_DELIVERED 1"));
      run.await(() -> app.rows(VALUES), List.of("c|2500"));
    }
  }

  @Test
  void aWindowThatMeetsAShortLockIsStillWhole() throws Exception {
    use(PostgresServer.shared().newDatabase());
    app.execute("CREATE TABLE t (id integer, v text)");
    write(0, "a", "");
    String waits =
        "SELECT transactionid FROM pg_locks JOIN pg_stat_activity USING (pid) WHERE locktype ="
            + " 'transactionid' AND granted AND wait_event_type = 'Lock' AND datname ="
            + " current_database()";
    try (BackgroundRun run = shell.run();
        Connection session = app.connect()) {
      run.await(() -> app.rows(VALUES), List.of("a|2500"));
      session.setAutoCommit(false);
      TestDatabase.rows(session, "SELECT v FROM t WHERE id = 999 FOR UPDATE");
      write(0, "b", "");
      run.await(() -> app.rows(waits).isEmpty(), false);
      List<String> firstTry = app.rows(waits);
      run.await(() -> app.rows(waits).stream().anyMatch(id -> !firstTry.contains(id)), true);
      assertThat(app.rows(VALUES)).containsExactly("a|2500");

      session.rollback();
      run.await(() -> app.rows(VALUES).equals(List.of("a|2500")), false);
      assertThat(app.rows(VALUES)).containsExactly("b|2500");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "DEFERRABLE INITIALLY DEFERRED"})
  void aRowMayReferToOneOfALaterPage(String timing) throws Exception {
    use(PostgresServer.shared().newDatabase());
    app.execute(
        "CREATE TABLE t (id text UNIQUE, v text REFERENCES t (id) %s, tx bigint DEFAULT txid_current())"
            .formatted(timing));
    write(1, "", "0,999\n");

    shell.call("build");

    assertThat(app.rows("SELECT count(*) FROM t GROUP BY tx")).containsExactly("2501");
  }

  @Test
  void aRefusalThatEndsTheTransactionLeavesNoPartOfTheWindow() throws Exception {
    use(TestDatabase.sqlite(folder.resolve("app.db")));
    app.execute(
        "CREATE TABLE t (id integer, v text)",
        "CREATE TRIGGER strict_v BEFORE INSERT ON t WHEN NEW.v IS NULL BEGIN SELECT RAISE(ROLLBACK,"
            + " 'no'); END");
    write(0, "a", "");
    shell.call("build");
    write(0, "b", "5000,\n");

    shell.call(1, "build");

    assertThat(app.rows(VALUES)).containsExactly("a|2500");
  }

  private void use(TestDatabase database) throws IOException {
    app = database;
    shell = new Shell(folder);
    shell.write("connections.yaml", app.connection("app"));
    shell.write(
        "copy.yaml",
        """
        id: copy
        window: 50ms
        sources: [{alias: s, file: s.csv, key: [id], every: 20ms}]
        key: [id]
        columns: all
        bound: [{connection: app, table: t}]
        """);
  }

  private void write(int firstId, String value, String more) throws IOException {
    shell.write(
        "s.csv",
        IntStream.range(firstId, firstId + ROWS)
            .mapToObj(id -> id + "," + value + "\n")
            .collect(joining("", "id,v\n", more)));
  }
}
