package dev.composite.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.composite.servers.FakeSheets;
import dev.composite.servers.MariaServer;
import dev.composite.servers.PostgresServer;
import dev.composite.servers.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What happens to a bound table behind the job's back, and how an app's table is first bound. */
class BoundTableUpkeepIT {
  private static final String COPY =
      """
      id: copy
      window: 50ms
      timezone: Europe/Oslo
      sources: [{alias: s, file: s.csv, key: [id], every: 20ms}]
      key: [id]
      columns: all
      bound: [{connection: app, table: t}]
      """;
  private static final String LIVE = "SELECT id, v FROM t WHERE _removed_at IS NULL ORDER BY id";

  @TempDir private Path folder;
  private Shell shell;
  private TestDatabase app;

  @ParameterizedTest
  @ValueSource(strings = {"postgres", "maria", "sqlite"})
  void aRunningJobMendsATableThatWasRestoredEmptiedOrDropped(String server) throws Exception {
    use(server);
    shell.write("s.csv", "id,v\n1,a\n2,a\n3,a\n");
    try (BackgroundRun run = shell.run()) {
      run.await(() -> app.rows(LIVE), List.of("1|a", "2|a", "3|a"));
      app.execute("CREATE TABLE dump AS SELECT * FROM t");
      shell.write("s.csv", "id,v\n1,b\n2,a\n3,a\n");
      run.await(() -> app.rows(LIVE), List.of("1|b", "2|a", "3|a"));
      assertThat(mends()).isZero();

      // As many rows as before, and a later window on top.
      atOnce("DELETE FROM t", "INSERT INTO t SELECT * FROM dump");
      shell.write("s.csv", "id,v\n1,b\n2,c\n3,a\n");
      List<String> all = List.of("1|b", "2|c", "3|a");
      run.await(() -> app.rows(LIVE), all);
      run.await(this::mends, 1L);

      atOnce(server.equals("sqlite") ? "DELETE FROM t" : "TRUNCATE t");
      run.await(() -> app.rows(LIVE), all);
      run.await(this::mends, 2L);

      atOnce("DROP TABLE t");
      run.await(() -> app.rows(LIVE), all);
      run.await(this::mends, 3L);
    }
  }

  @Test
  void aRestoreThatIsUnderWayIsLeftToFinish() throws Exception {
    use("postgres");
    shell.write("s.csv", "id,v\n1,a\n");
    try (BackgroundRun run = shell.run()) {
      run.await(() -> app.rows(LIVE), List.of("1|a"));
      app.execute("ALTER TABLE t ADD mine text DEFAULT 'kept'", "CREATE TABLE dump AS TABLE t");
      shell.write("s.csv", "id,v\n1,b\n");
      run.await(() -> app.rows(LIVE), List.of("1|b"));

      try (Connection restore = app.connect();
          Statement steps = restore.createStatement()) {
        steps.execute("SET application_name = 'pg_restore'");
        steps.execute("DROP TABLE t; CREATE TABLE t (LIKE dump)");
        run.await(() -> shell.errors().size() + app.rows(LIVE).size(), 1);
        steps.execute("INSERT INTO t TABLE dump; ALTER TABLE t ADD PRIMARY KEY (_key)");
      }
      run.await(() -> app.rows("SELECT v, mine FROM t"), List.of("b|kept"));
    }
  }

  @Test
  void aDatabaseFileThatIsReplacedByAnEarlierCopyIsMended() throws Exception {
    use("sqlite");
    shell.write("s.csv", "id,v\n1,a\n");
    try (BackgroundRun run = shell.run()) {
      run.await(() -> app.rows(LIVE), List.of("1|a"));
      app.execute("VACUUM INTO '" + folder.resolve("copy.db") + "'");
      shell.write("s.csv", "id,v\n1,b\n");
      run.await(() -> app.rows(LIVE), List.of("1|b"));

      Files.move(
          folder.resolve("copy.db"), folder.resolve("app.db"), StandardCopyOption.ATOMIC_MOVE);
      run.await(() -> app.rows(LIVE), List.of("1|b"));
      run.await(this::mends, 1L);
    }
  }

  @Test
  void aTargetThatCannotBeReadBackIsSentEverythingAgain() throws Exception {
    try (FakeSheets google = new FakeSheets()) {
      shell = Shell.serial(folder);
      shell.write("connections.yaml", "app: " + google.connection());
      shell.write(
          "copy.yaml", COPY.replace("table: t", "spreadsheet: " + FakeSheets.ID + ", sheet: Out"));
      shell.write("s.csv", "id,v\n1,a\n");
      shell.call("build");
      List<List<Object>> delivered = google.tab("Out").cells;
      google.tab("Out").cells = List.of();

      assertThat(shell.call("verify").out()).contains("cannot be read back");
      assertThat(google.tab("Out").cells).isNotEqualTo(delivered);
      assertThat(shell.call("verify", "--mend").out()).contains("was sent everything again");
      assertThat(google.tab("Out").cells).isEqualTo(delivered);
    }
  }

  @Test
  void anOldRowThatIsDeletedComesBack() throws Exception {
    use("postgres");
    shell.write("s.csv", "id,v\n0,old\n");
    shell.call("build");
    shell.write(
        "s.csv",
        IntStream.range(1, 100)
            .mapToObj(id -> id + ",a\n")
            .collect(joining("", "id,v\n0,old\n", "")));
    shell.call("build");
    try (BackgroundRun run = shell.run()) {
      run.awaitOutput("up to date");
      run.await(() -> shell.activity().at("/targets/0/state").asText(), "LEVEL");
      app.execute("DELETE FROM t WHERE id = '0'");
      run.await(() -> app.rows("SELECT v FROM t WHERE id = '0'"), List.of("old"));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "postgres; n numeric(9, 2), f real, at timestamp(0), flag boolean, b bytea, c char(5), u"
            + " uuid, doc jsonb, clock time",
        "maria; n decimal(9, 2), f float, at timestamp(0) NULL, flag bit(1), b binary(5), c"
            + " char(5), u uuid, doc json, clock time",
        "sqlite; n numeric, f real, at timestamp, flag boolean, b blob, c text, u text, doc text,"
            + " clock time"
      })
  void verifyFindsEditsInAnyTypeAndNothingElse(String server, String columns) throws Exception {
    use(server);
    app.execute("CREATE TABLE t (id integer, v text, mine text, " + columns + ")");
    String rest =
        ",1.23456,0.123456789012345678,2026-10-25T01:30:00.7Z,yes,AP8Q,ab,"
            + "A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11,\"[1,2]\",12:00\n";
    shell.write(
        "s.csv",
        "id,v,n,f,at,flag,b,c,u,doc,clock\n5,,,,,,,,,,\n"
            + Stream.of("1,a", "2,a", "3,a", "4,a").map(row -> row + rest).collect(joining()));
    assertThat(shell.call("build", "--json").json().get("errors")).isEmpty();
    app.execute("UPDATE t SET mine = 'kept'");
    assertThat(shell.call("verify").out()).contains("`app.t` equals the table");

    app.execute(
        "UPDATE t SET v = 'A', n = 1.24, f = 0.13, at = '2026-10-25 05:30:00', flag = NULL, b ="
            + " NULL, c = 'AB', u = NULL, doc = '[2]', clock = '12:01:00' WHERE id = 1",
        "UPDATE t SET _key = 'stray' WHERE id = 2",
        "UPDATE t SET v = 'a ' WHERE id = 3");
    JsonNode found = shell.call(4, "verify", "--json").json().at("/targets/0");
    assertThat(found.get("state").asText()).isEqualTo("DIFFERS");
    assertThat(Stream.of("missing", "extra", "changed").map(name -> found.get(name).asInt()))
        .containsExactly(1, 1, 2);
    assertThat(found.get("samples").toString())
        .contains("[\"v\",\"n\",\"f\",\"at\",\"flag\",\"b\",\"c\",\"u\",\"doc\",\"clock\"]");

    assertThat(shell.call("verify", "--mend", "--json").json().at("/targets/0/state").asText())
        .isEqualTo("MENDED");
    assertThat(app.rows("SELECT id, v, mine FROM t WHERE _removed_at IS NULL ORDER BY id"))
        .containsExactly("1|a|kept", "2|a|", "3|a|kept", "4|a|kept", "5||kept");
    shell.call("verify");
  }

  @Test
  void verifyWorksBesideAJobAndMindsNoRowThatIsRefusedOrOnItsWay() throws Exception {
    use("postgres");
    app.execute("CREATE TABLE t (id text, v varchar(5))");
    shell.write("s.csv", "id,v\n1,a\n2,a\n3,far too long\n");
    try (BackgroundRun run = shell.run();
        Connection session = app.connect()) {
      run.await(() -> app.rows(LIVE), List.of("1|a", "2|a"));
      run.await(() -> shell.activity().at("/targets/0/version").asLong() > 0, true);
      session.setAutoCommit(false);
      TestDatabase.rows(session, "SELECT v FROM t WHERE id = '2' FOR UPDATE");
      shell.write("s.csv", "id,v\n1,a\n2,b\n3,far too long\n4,new\n");
      run.await(() -> shell.csv().contains("new"), true);
      JsonNode found = shell.call("verify", "--json").json().at("/targets/0");
      assertThat(found.get("onTheirWay").asInt()).isEqualTo(2);
      assertThat(found.get("refused").asInt()).isEqualTo(1);

      session.rollback();
      app.execute("UPDATE t SET v = 'edit' WHERE id = '1'");
      shell.call(4, "verify");
      shell.call("verify", "--mend");
      assertThat(app.rows(LIVE)).containsExactly("1|a", "2|b", "4|new");
    }
  }

  @Test
  void verifyDoesNotSetATableBackFromARestoredStore() throws Exception {
    use("sqlite");
    Path store = folder.resolve(".composite/store.db");
    shell.write("s.csv", "id,v\n1,a\n");
    shell.call("build");
    TestDatabase.sqlite(store).execute("VACUUM INTO '" + folder.resolve("copy.db") + "'");
    shell.write("s.csv", "id,v\n1,b\n2,b\n");
    shell.call("build");
    TestDatabase.sqlite(store).execute("restore from '" + folder.resolve("copy.db") + "'");

    assertThat(shell.call(1, "verify", "--mend").out()).contains("newer than the store");
    assertThat(app.rows(LIVE)).containsExactly("1|b", "2|b");
  }

  /** The source and the store are in the same database, where an index waits for their reads. */
  @Test
  void theAppWritesOnWhileTheIndexOfItsTableIsBuilt() throws Exception {
    use("postgres");
    shell.write("copy.yaml", COPY.replace("file: s.csv", "connection: app, table: s"));
    app.execute(
        "CREATE TABLE s AS SELECT 1 AS id, 'a' AS v",
        "CREATE TABLE t (id integer, v text)",
        "CREATE TABLE locks (mode text)",
        """
        CREATE FUNCTION tell() RETURNS event_trigger LANGUAGE plpgsql AS $$ BEGIN
          INSERT INTO public.locks
          SELECT tg_tag || ': ' || coalesce(string_agg(mode, ' '), 'writers go on') FROM pg_locks
          WHERE pid = pg_backend_pid() AND relation = 'public.t'::regclass
            AND mode IN ('ShareLock', 'AccessExclusiveLock')
          HAVING EXISTS (SELECT FROM pg_index WHERE indrelid = 'public.t'::regclass);
        END $$
        """,
        "CREATE EVENT TRIGGER tell ON ddl_command_end EXECUTE FUNCTION tell()");
    shell.call("build", "--store", app.urlWithLogin());

    assertThat(app.rows(LIVE)).containsExactly("1|a");
    assertThat(app.rows("SELECT DISTINCT mode FROM locks"))
        .containsExactly("CREATE INDEX: writers go on");
  }

  @Test
  void anIndexThatWasLeftUnfinishedIsBuiltAgain() throws Exception {
    use("postgres");
    shell.write("s.csv", "id,v\n1,a\n");
    app.execute("CREATE TABLE t (id text, v text)");
    shell.call("build");
    String ofTheTable = " WHERE indrelid = 't'::regclass";
    app.execute("UPDATE pg_index SET indisvalid = false" + ofTheTable);
    shell.call("build");

    assertThat(app.rows("SELECT indisvalid, indisunique FROM pg_index" + ofTheTable))
        .containsExactly("t|t");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      value = {
        "postgres # PARTITION BY RANGE (v); CREATE TABLE low PARTITION OF t FOR VALUES FROM (0) TO"
            + " (10); CREATE TABLE high PARTITION OF t DEFAULT",
        "maria # PARTITION BY RANGE (v) (PARTITION low VALUES LESS THAN (10), PARTITION high VALUES"
            + " LESS THAN MAXVALUE)"
      })
  void aPartitionedTableIsBoundAndItsRowsMove(String server, String partitions) throws Exception {
    use(server);
    app.execute("CREATE TABLE t (id integer, v integer) " + partitions);
    shell.write("s.csv", "id,v\n1,1\n2,20\n3,3\n");
    shell.call("build");
    shell.write("s.csv", "id,v\n1,10\n2,2\n");
    shell.call("build");

    assertThat(app.rows(LIVE)).containsExactly("1|10", "2|2");
    assertThat(shell.call("check").out()).doesNotContain("will add");
    assertThat(
            app.rows(
                server.equals("maria")
                    ? "SHOW INDEX FROM t"
                    : "SELECT indexname FROM pg_indexes WHERE tablename = 'low'"))
        .hasSize(1);
  }

  @Test
  void sqlThatTheServerRejectsIsNotOfferedAsTheMend() throws Exception {
    use("postgres");
    app.execute("CREATE VIEW t AS SELECT 1 AS id, 'a' AS v");
    shell.write("s.csv", "id,v\n1,a\n");

    assertThat(shell.call(1, "build", "--json").json().at("/errors/0/message").asText())
        .contains("cannot set the table up")
        .doesNotContain("Have someone");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "postgres; numeric(9, 1); 1.25",
        "postgres; real; 16777217",
        "maria; decimal(9, 0); 1.5",
        "maria; double; 12345678901234567890123",
        "sqlite; numeric; 12345678901234567890123",
        "sqlite; number; 12345678901234567890123"
      })
  void aNumberThatWouldBeRoundedIsRefused(String server, String type, String number)
      throws Exception {
    use(server);
    app.execute("CREATE TABLE t (id text, v " + type + ")");
    shell.write("s.csv", "id,v\n1,2.001\n2," + number + "\n");

    assertThat(shell.call("build", "--json").json().at("/errors/0/samples").toString())
        .contains("would be rounded");
    assertThat(app.rows("SELECT id FROM t")).containsExactly("1");
  }

  private long mends() {
    return shell.activity().get("history").findValuesAsText("note").stream()
        .filter(note -> note.contains("was mended"))
        .count();
  }

  private void atOnce(String... statements) throws SQLException {
    try (Connection session = app.connect();
        Statement statement = session.createStatement()) {
      session.setAutoCommit(false);
      for (String sql : statements) {
        statement.execute(sql);
      }
      session.commit();
    }
  }

  private void use(String server) throws Exception {
    app =
        switch (server) {
          case "postgres" -> PostgresServer.shared().newDatabase();
          case "maria" -> MariaServer.shared().newDatabase();
          default -> TestDatabase.sqlite(folder.resolve("app.db"));
        };
    shell = Shell.serial(folder);
    shell.write("connections.yaml", app.connection("app"));
    shell.write("copy.yaml", COPY);
  }
}
