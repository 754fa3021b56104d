package dev.composite.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.value.Keys;
import dev.composite.servers.MariaServer;
import dev.composite.servers.PostgresServer;
import dev.composite.servers.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DatabaseSourcesIT {
  @TempDir private Path folder;
  private Shell shell;
  private TestDatabase erp;

  @ParameterizedTest
  @CsvSource({"postgres, timestamp", "maria, datetime(3)", "sqlite, timestamp"})
  void valuesKeepTheirTypesInTheDefinitionsZone(String server, String timestamp) throws Exception {
    use(server, "table: items");
    erp.execute(
        "CREATE TABLE items (id integer, price decimal(12, 4), ratio float, sold boolean, day date,"
            + " at "
            + timestamp
            + ", code varchar(9))",
        // The machine's zone, in tests, has no such hour on that day.
        "INSERT INTO items VALUES (1, 1234.5678, 0.1, true, '2026-01-31', '2026-09-27"
            + " 03:00:00.250', '007'), (2, NULL, NULL, NULL, NULL, NULL, NULL)");

    shell.call("build");
    assertThat(shell.call("rows", "--format", "jsonl").out().lines())
        .containsExactly(
            "{\"id\":1,\"price\":1234.5678,\"ratio\":0.1,\"sold\":true,\"day\":\"2026-01-31\",\"at\":\"2026-09-27T07:00:00.250Z\",\"code\":\"007\"}",
            "{\"id\":2,\"price\":null,\"ratio\":null,\"sold\":null,\"day\":null,\"at\":null,\"code\":null}");
  }

  @ParameterizedTest
  @CsvSource({"postgres, timestamptz", "postgres, timestamp", "maria, datetime", "sqlite, text"})
  void aRowCommittedLateIsCaughtByTheLookbackAndReadRowsAreKept(String server, String timestamp)
      throws Exception {
    use(
        server,
        "table: items, read: changes, updatedAt: changed, rename: {modified: changed}, lookback:"
            + " 10m");
    erp.execute(
        "CREATE TABLE items (id integer, v text, modified " + timestamp + ")",
        "INSERT INTO items VALUES (1, 'a', '2026-01-01 12:00:00')");
    try (BackgroundRun run = shell.run()) {
      run.await(this::values, List.of("1,a"));
      erp.execute(
          "INSERT INTO items VALUES (2, 'late', '2026-01-01 11:55:00'), (3, 'too late', '2026-01-01"
              + " 11:45:00')",
          "DELETE FROM items WHERE id = 1");
      run.await(this::values, List.of("1,a", "2,late"));
      erp.execute("UPDATE items SET v = 'b', modified = '2026-01-01 13:00:00' WHERE id = 2");
      run.await(this::values, List.of("1,a", "2,b"));
    }
    assertThat(shell.call("build", "--json").json().get("notes")).isEmpty();
    assertThat(values()).containsExactly("1,a", "2,b");
    shell.call("build", "--fresh");
    assertThat(values()).containsExactly("2,b", "3,too late");
  }

  @Test
  void aRowInTheFutureIsNotedAndAnotherDatabaseIsReadFromItsBeginning() throws Exception {
    use("postgres", "table: items, read: changes, updatedAt: changed");
    String create = "CREATE TABLE items (id integer, v text, changed date)";
    erp.execute(create, "INSERT INTO items VALUES (1, 'a', '2020-01-01'), (2, 'b', '2099-01-01')");
    TestDatabase other = PostgresServer.shared().newDatabase();
    other.execute(
        create, "INSERT INTO items VALUES (1, 'd', '2010-01-01'), (3, 'e', '2010-01-01')");
    shell.write("connections.yaml", "erp: {jdbc: '${file:url}'}");
    shell.write("url", erp.urlWithLogin());
    try (BackgroundRun run = shell.run()) {
      run.await(this::notes, List.of("FUTURE_UPDATED_AT"));
      assertThat(shell.activity().at("/notes/0/samples").toString()).contains("2099-01-01");
      erp.execute("UPDATE items SET v = 'c', changed = '2020-01-02' WHERE id = 1");
      run.await(this::values, List.of("1,c", "2,b"));
      erp.execute("UPDATE items SET changed = '2020-01-03' WHERE id = 2");
      run.await(this::notes, List.of());

      shell.write("url", other.urlWithLogin());
      run.await(this::values, List.of("1,d", "3,e"));
    }
  }

  @Test
  void aCursorThatDoesNotNameItsDatabaseIsNotTrusted() throws Exception {
    use("sqlite", "table: items, read: changes, updatedAt: changed");
    erp.execute(
        "CREATE TABLE items (id integer, v text, changed integer)",
        "INSERT INTO items VALUES (1, 'a', 1700000000), (2, 'b', 4102444800)");
    shell.call("build");
    String name = "cursor " + Keys.sha256("[erp.items, , changed, [\"id\"], America/New_York]");
    TestDatabase.sqlite(folder.resolve(".composite/store.db"))
        .execute(
            "DELETE FROM kept_files WHERE file_name = 'corrected values'",
            "UPDATE kept_files SET fingerprint = '[4102444800]', file_name = '"
                + name
                + "' WHERE source_alias = 's'");
    erp.execute("INSERT INTO items VALUES (3, 'hidden', 1700000001)");

    assertThat(shell.call("build").out()).contains("1 inserted, 0 updated, 0 removed");
    assertThat(notes()).containsExactly("FUTURE_UPDATED_AT");
  }

  @Test
  void aQueryThatFailsMidwayOrWouldWriteChangesNothing() throws Exception {
    use("postgres", "query: 'SELECT id, 10 / v AS v FROM items;'");
    erp.execute("CREATE TABLE items (id integer, v integer)", "INSERT INTO items VALUES (1, 5)");
    shell.call("build");
    erp.execute("INSERT INTO items SELECT n, 5000 - n FROM generate_series(2, 5000) AS n");

    assertThat(shell.call(1, "build").out()).contains("SOURCE_UNREADABLE", "division by zero");
    assertThat(values()).containsExactly("1,2");

    define("query: 'DELETE FROM items RETURNING *'");
    assertThat(shell.call(1, "build", "--json").out()).contains("read-only transaction");
    assertThat(erp.rows("SELECT count(*) FROM items")).containsExactly("5000");
  }

  @Test
  void tenantsShareAStoreOnPostgresAndSeeOnlyTheirOwn() throws Exception {
    use("postgres", "table: items, read: changes, updatedAt: id");
    String longKey =
        new Random(1).ints(3_000, 0x4E00, 0x9FA5).mapToObj(Character::toString).collect(joining());
    shell.write(
        "items.yaml",
        "id: items\n"
            + "sources: [{alias: s, connection: erp, table: items, key: [v], read: changes,"
            + " updatedAt: id}]\n"
            + "columns: all\n");
    erp.execute(
        "CREATE TABLE items (id integer, v text)",
        "CREATE TABLE history (of_the_app text)",
        "INSERT INTO items VALUES (1, 'b'), (2, 'B')");
    String store = erp.urlWithLogin();
    shell.call("build", "--store", store, "--tenant", "one");
    erp.execute("INSERT INTO items VALUES (3, '" + longKey + "')");
    shell.call("build", "--store", store, "--tenant", "two");

    assertThat(shell.call("rows", "--store", store, "--tenant", "one", "--format", "csv").out())
        .isEqualTo("id,v\n2,B\n1,b\n");
    shell.call("delete", "--store", store, "--tenant", "one");
    assertThat(shell.call("activity", "--store", store, "--tenant", "one").out())
        .contains("not built");
    assertThat(shell.call("activity", "--store", store, "--tenant", "two").out())
        .contains("3 rows");
    assertThat(folder.resolve(".composite/store.db")).doesNotExist();
  }

  private void use(String server, String source) throws Exception {
    erp =
        switch (server) {
          case "postgres" -> PostgresServer.shared().newDatabase();
          case "maria" -> MariaServer.shared().newDatabase();
          default -> TestDatabase.sqlite(folder.resolve("erp.db"));
        };
    shell = Shell.serial(folder);
    shell.write("connections.yaml", erp.connection("erp"));
    define(source);
  }

  private void define(String source) throws IOException {
    shell.write(
        "items.yaml",
        "id: items\n"
            + "window: 150ms\n"
            + "timezone: America/New_York\n"
            + "sources: [{alias: s, connection: erp, key: [id], every: 100ms, "
            + source
            + "}]\ncolumns: all\n");
  }

  private List<String> notes() {
    return shell.activity().get("notes").findValuesAsText("code");
  }

  /** The first two columns. */
  private List<String> values() {
    return shell
        .csv()
        .lines()
        .skip(1)
        .map(line -> line.replaceFirst("^([^,]*,[^,]*).*", "$1"))
        .toList();
  }
}
