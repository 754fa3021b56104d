package dev.composite.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Bound tables, composites of composites and database sources, as far as they need no server. */
class BoundSqliteIT {
  private static final String COPY =
      """
      id: copy
      window: 50ms
      sources: [{alias: s, file: s.csv, key: [id], every: 20ms}]
      key: [id]
      columns: all
      """;

  @TempDir private Path folder;
  private Shell shell;

  @BeforeEach
  void open() throws IOException {
    shell = Shell.serial(folder);
    shell.write("connections.yaml", "app: {jdbc: 'jdbc:sqlite:app.db'}\n");
  }

  @Test
  void theQuotesExampleAdoptsTheAppsRowAndKeepsItForItsQuote() throws Exception {
    Path example = Path.of("../examples/quotes");
    for (String file :
        List.of(
            "open-opportunities.yaml", "connections.yaml", "opportunities.csv", "accounts.csv")) {
      shell.write(file, Files.readString(example.resolve(file)));
    }
    execute(Files.readString(example.resolve("app.sql")));
    String pickList = Files.readString(example.resolve("pick-list.sql"));
    String quote = Files.readString(example.resolve("quote.sql"));

    shell.call("build");
    assertThat(query(pickList))
        .containsExactly(
            "OPP-1|Roof repair|Acme Ltd|12000.5|unassigned",
            "OPP-2|Fence|Birch & Sons|3400|field sales",
            "OPP-3|Solar panels|Acme Ltd|28000|unassigned");
    assertThat(query(quote)).containsExactly("Q-100|Fence|3400|0");

    shell.write(
        "opportunities.csv",
        Files.readString(example.resolve("opportunities.csv")).replaceFirst("OPP-2.*\n", ""));
    shell.call("build");
    assertThat(query(pickList)).hasSize(2);
    assertThat(query(quote)).containsExactly("Q-100|Fence|3400|1");
    assertThat(query("SELECT key, composite FROM opportunities_events"))
        .containsExactly("[\"opp-2\"]|open-opportunities");
  }

  @Test
  void aChangedKeyAdoptsTheRowsThatItRemoved() throws Exception {
    execute("CREATE TABLE t (own INTEGER PRIMARY KEY, id TEXT UNIQUE, v TEXT)");
    String definition = COPY + "bound: [{connection: app, table: t, matchOn: [id]}]\n";
    shell.write("copy.yaml", definition);
    shell.write("s.csv", "id,v\n1,a\n2,b\n");
    shell.call("build");
    shell.write("copy.yaml", definition.replace("\nkey: [id]", "\nkey: [v]"));

    assertThat(shell.call("build", "--json").json().get("errors")).isEmpty();
    assertThat(query("SELECT own, id, _key, _removed_at FROM t"))
        .containsExactly("1|1|[\"a\"]|", "2|2|[\"b\"]|");
  }

  @Test
  void whatWouldRefuseEveryRowIsFoundBeforeAnythingIsChanged() throws Exception {
    execute("CREATE TABLE t (id TEXT, owner TEXT NOT NULL, twice AS (id || id), title TEXT)");
    shell.write(
        "copy.yaml",
        COPY + "bound: [{connection: app, table: t, map: {id: id, twice: v, titel: v}}]\n");
    shell.write("s.csv", "id,v\n1,a\n");

    Shell.Result build = shell.call(1, "build", "--json");
    assertThat(build.json().at("/errors/0/target").asText()).isEqualTo("app.t");
    assertThat(build.json().at("/errors/0/message").asText())
        .contains(
            "`owner` requires a value",
            "`twice` is generated",
            "`titel` is not in the app's table",
            "Did you mean `title`");
    assertThat(query("SELECT name FROM pragma_table_info('t')"))
        .containsExactly("id", "owner", "title");
  }

  @Test
  void aTableIsLevelledByWhatItHasAndNothingIsSentTwice() throws Exception {
    shell.write("copy.yaml", COPY + "bound: [{connection: app, table: t}]\n");
    shell.write("s.csv", "id,v\n1,a\n2,b\n3,c\n");
    shell.call("build");
    execute(
        "CREATE TABLE writes (id); CREATE TRIGGER watch AFTER UPDATE ON t BEGIN INSERT INTO writes"
            + " VALUES (new.id); END");
    shell.call("build");
    assertThat(query("SELECT * FROM writes")).isEmpty();

    execute("DELETE FROM t WHERE id = '1'");
    shell.call("build");
    assertThat(query("SELECT id FROM t ORDER BY id")).containsExactly("1", "2", "3");
    assertThat(query("SELECT * FROM writes")).isEmpty();

    long before = Long.parseLong(query("SELECT max(_version) FROM t").get(0));
    shell.call("delete");
    shell.write("s.csv", "id,v\n1,z\n2,b\n");
    shell.call("build");
    assertThat(
            query(
                "SELECT id, v, _removed_at IS NULL, _version > " + before + " FROM t ORDER BY id"))
        .containsExactly("1|z|1|1", "2|b|1|1", "3|c|0|1");
  }

  @Test
  void aRunningJobAddsColumnsAndFollowsAnAddedTarget() throws Exception {
    shell.write("copy.yaml", COPY + "bound: [{connection: app, table: t}]\n");
    shell.write("s.csv", "id,v\n1,a\n2,b\n");
    try (BackgroundRun run = shell.run()) {
      run.await(() -> query("SELECT id, v FROM t"), List.of("1|a", "2|b"));
      shell.write("s.csv", "id,\"w\"\"; --\",_key\n1,x,\n2,y,clash\n");
      run.await(() -> query("SELECT id, v, \"w\"\"; --\" FROM t"), List.of("1|a|x", "2|b|"));
      run.await(shell::errors, List.of("NOT_DELIVERED 1"));

      shell.write("copy.yaml", COPY + "bound: [{connection: app, table: u, map: {id: id}}]\n");
      run.await(() -> query("SELECT id FROM u"), List.of("1", "2"));
      assertThat(shell.errors()).isEmpty();
      assertThat(run.output()).contains("resuming from the last checkpoint");
    }
  }

  @Test
  void compositesReadCompositesInABuildAndWhileRunning() throws Exception {
    shell.write("copy.yaml", COPY);
    shell.write(
        "a-top.yaml",
        "id: top\n"
            + "window: 50ms\n"
            + "sources: [{alias: m, composite: middle, every: 20ms}]\n"
            + "columns: all\n");
    String middle =
        """
        id: middle
        window: 50ms
        sources: [{alias: c, composite: copy, every: 20ms, where: c.v > 0}]
        key: [team]
        columns: [{name: team, from: c.team}, {name: total, rollup: sum, from: c.v}]
        """;
    shell.write("middle.yaml", middle);
    shell.write("s.csv", "id,team,v\n1,n,1\n2,n,2\n3,s,5\n");
    Shell top = Shell.serial(folder.resolve("a-top.yaml"));

    JsonNode built = top.call("build", "--json").json();
    assertThat(built.at("/tree/reads/0/reads/0/id").asText()).isEqualTo("copy");
    assertThat(top.csv()).isEqualTo("team,total\nn,3\ns,5\n");
    assertThat(new Shell(folder.resolve("copy.yaml")).call("activity").out())
        .contains("Read by\n  middle\n    top\n");

    try (BackgroundRun run = top.run()) {
      run.await(() -> run.output().contains("top: up to date"), true);
      shell.write("s.csv", "id,team,v\n1,n,1\n2,n,0\n4,w,7\n5,e,1\n");
      run.await(top::csv, "team,total\ne,1\nn,1\nw,7\n");
      // A whole read after changes must still find the row that it lacks.
      shell.write("middle.yaml", middle.replace("c.v > 0", "c.v <> 7"));
      run.await(top::csv, "team,total\ne,1\nn,1\n");
    }
  }

  private void execute(String sql) throws SQLException {
    try (Connection app = connect();
        Statement statement = app.createStatement()) {
      statement.executeUpdate(sql);
    }
  }

  private List<String> query(String sql) {
    try (Handle app = Jdbi.open(this::connect)) {
      return app.createQuery(sql)
          .mapToMap()
          .map(
              row ->
                  row.values().stream()
                      .map(cell -> cell == null ? "" : cell.toString())
                      .collect(joining("|")))
          .list();
    } catch (JdbiException notThereYet) {
      return List.of(notThereYet.toString());
    }
  }

  private Connection connect() throws SQLException {
    return DriverManager.getConnection(
        "jdbc:sqlite:" + folder.resolve("app.db") + "?busy_timeout=30000");
  }
}
