package dev.composite.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.composite.servers.FakeSheets;
import dev.composite.servers.PostgresServer;
import dev.composite.servers.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VerifyCommandIT {
  private static final String COPY =
      """
      id: copy
      window: 50ms
      sources: [{alias: s, file: s.csv, key: [id], every: 20ms}]
      key: [id]
      columns: all
      bound: [{connection: app, table: t}]
      """;
  private static final String LIVE = "SELECT id, v FROM t WHERE _removed_at IS NULL ORDER BY id";

  @TempDir private Path folder;
  private Shell shell;
  private TestDatabase app;

  @Test
  void differencesAreCountedNamedAndMended() throws Exception {
    use(TestDatabase.sqlite(folder.resolve("app.db")));
    shell.write("s.csv", "id,v\n1,a\n2,a\n");
    shell.call("build");
    assertThat(shell.call("verify").out()).contains("`app.t` equals the table");

    app.execute(
        "UPDATE t SET v = 'A' WHERE id = '1'", "UPDATE t SET _key = 'stray' WHERE id = '2'");
    assertThat(shell.call(4, "verify").out()).contains("1 row missing, 1 extra, 1 changed");
    JsonNode found = shell.call(4, "verify", "--json").json().at("/targets/0");
    assertThat(found.get("state").asText()).isEqualTo("DIFFERS");
    assertThat(Stream.of("missing", "extra", "changed").map(name -> found.get(name).asInt()))
        .containsExactly(1, 1, 1);
    assertThat(found.get("samples").toString()).contains("[\"v\"]");

    assertThat(shell.call("verify", "--mend", "--json").json().at("/targets/0/state").asText())
        .isEqualTo("MENDED");
    assertThat(app.rows(LIVE)).containsExactly("1|a", "2|a");
    shell.call("verify");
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
  void verifyWorksBesideAJobAndMindsNoRowThatIsRefusedOrOnItsWay() throws Exception {
    use(PostgresServer.shared().newDatabase());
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
    use(TestDatabase.sqlite(folder.resolve("app.db")));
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

  private void use(TestDatabase database) throws IOException {
    app = database;
    shell = Shell.serial(folder);
    shell.write("connections.yaml", app.connection("app"));
    shell.write("copy.yaml", COPY);
  }
}
