package dev.composite.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.servers.MariaServer;
import dev.composite.servers.PostgresServer;
import dev.composite.servers.Relay;
import dev.composite.servers.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which rows {@code read: changes} keeps when a database, or the store, is no longer as it was. */
class ReplacedDatabasesIT {
  private static final String CREATE = "CREATE TABLE items (id integer, v text, changed integer)";
  private static final String FILL =
      "INSERT INTO items VALUES (1, 'a', 1000), (2, 'b', 2000), (3, 'c', 3000)";

  @TempDir private Path folder;
  private Shell shell;

  @ParameterizedTest
  @ValueSource(strings = {"postgres", "maria", "sqlite"})
  void anotherDatabaseReplacesTheKeptRows(String server) throws Exception {
    start(database(server, "erp"));
    TestDatabase other = database(server, "other");
    other.execute(CREATE, "INSERT INTO items VALUES (3, 'c', 3000), (4, 'd', 10)");

    shell.write("connections.yaml", other.connection("erp"));

    assertThat(built()).containsExactly("3,c", "4,d");
  }

  @ParameterizedTest
  @ValueSource(strings = {"postgres", "maria"})
  void theSameDatabaseAtAnotherAddressKeepsThem(String server) throws Exception {
    TestDatabase erp = start(database(server, "erp"));
    erp.execute("DELETE FROM items WHERE id <> 2", "INSERT INTO items VALUES (4, 'd', 4000)");

    try (Relay otherHost = new Relay(erp)) {
      shell.write("connections.yaml", otherHost.database().connection("erp"));

      assertThat(built()).containsExactly("1,a", "2,b", "3,c", "4,d");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"postgres", "maria", "sqlite"})
  void aRestoreUndoesWhatCameAfterItsBackupAndNothingElse(String server) throws Exception {
    TestDatabase erp = start(database(server, "erp"));
    erp.execute("DELETE FROM items WHERE id = 1", "CREATE TABLE backup AS SELECT * FROM items");
    erp.execute(
        "UPDATE items SET v = 'later', changed = 4000 WHERE id = 2",
        "INSERT INTO items VALUES (5, 'later', 5000)");
    assertThat(built()).containsExactly("1,a", "2,later", "3,c", "5,later");

    erp.execute(
        "DELETE FROM items",
        "INSERT INTO items SELECT * FROM backup",
        "INSERT INTO items VALUES (6, 'since', 3500)");

    assertThat(built()).containsExactly("1,a", "2,b", "3,c", "6,since");
    assertThat(shell.activity().get("history").toString()).contains("has been set back");
  }

  @Test
  void aTableThatOnlyGrowsIsRestoredFromADumpInSteps() throws Exception {
    TestDatabase erp = start(database("postgres", "erp"));
    erp.execute("INSERT INTO items VALUES (4, 'd', 4000)");
    built();

    erp.execute("DROP TABLE items", CREATE);
    assertThat(built()).hasSize(4);
    erp.execute(FILL);

    assertThat(built()).containsExactly("1,a", "2,b", "3,c");
  }

  @Test
  void aFileIsRestoredAndThenReplacedUnderARunningJob() throws Exception {
    Path file = folder.resolve("erp.db");
    TestDatabase erp = start(TestDatabase.sqlite(file));
    Path backup = Files.copy(file, folder.resolve("backup.db"));
    database("sqlite", "other").execute(CREATE, "INSERT INTO items VALUES (7, 'g', 7)");
    try (BackgroundRun run = shell.run()) {
      erp.execute("INSERT INTO items VALUES (4, 'd', 4000)");
      run.await(this::values, List.of("1,a", "2,b", "3,c", "4,d"));

      Files.move(backup, file, StandardCopyOption.ATOMIC_MOVE);
      run.await(this::values, List.of("1,a", "2,b", "3,c"));

      Files.move(folder.resolve("other.db"), file, StandardCopyOption.ATOMIC_MOVE);
      run.await(this::values, List.of("7,g"));
    }
  }

  @Test
  void aTableThatIsMadeAnewForEachBatchKeepsThem() throws Exception {
    TestDatabase erp = start(database("postgres", "erp"));

    erp.execute("DROP TABLE items", CREATE, "INSERT INTO items VALUES (4, 'd', 4000)");

    assertThat(built()).containsExactly("1,a", "2,b", "3,c", "4,d");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          (3, 'c', 3000)      | 3,c
          (3, 'older', 2500)  | 3,older
          (0, 'late', 500)    | 3,c
          """)
  void aBatchWithAnOldRowIsNoBackup(String oldRow, String expected) throws Exception {
    TestDatabase erp = start(database("postgres", "erp"));
    erp.execute("DELETE FROM items", "INSERT INTO items VALUES (4, 'd', 4000)");
    shell.call("build");
    erp.execute("DROP TABLE items", CREATE, "INSERT INTO items VALUES (5, 'e', 5000), " + oldRow);
    assertThat(built()).contains("1,a", "2,b", "4,d", "5,e", expected);
  }

  @Test
  void aSnapshotOfAnotherDatabaseIsNotReused() throws Exception {
    shell = Shell.serial(folder);
    shell.write("connections.yaml", "erp: {jdbc: '${file:url}', reuse: true}");
    define("");
    for (String name : List.of("old", "new")) {
      TestDatabase erp = database("sqlite", name);
      erp.execute(CREATE, "INSERT INTO items VALUES (1, '" + name + "', 1)");
      shell.write("url", erp.url());

      assertThat(built()).containsExactly("1," + name);
    }
  }

  @Test
  void changesFlowAfterTheKeptRecordsWerePutBack() throws Exception {
    TestDatabase erp = start(database("sqlite", "erp"));
    TestDatabase store = TestDatabase.sqlite(folder.resolve(".composite/store.db"));
    List<String> kept = List.of("kept_records", "kept_files");
    for (String table : kept) {
      store.execute("CREATE TABLE old_%1$s AS SELECT * FROM %1$s".formatted(table));
    }
    try (BackgroundRun run = shell.run()) {
      for (int change = 1; change <= 4; change++) {
        erp.execute(
            "DELETE FROM items WHERE id = 4; INSERT INTO items VALUES (4, '%1$s', 400%1$s)"
                .formatted(change));
        run.await(this::values, List.of("1,a", "2,b", "3,c", "4," + change));
      }
    }
    for (String table : kept) {
      store.execute(
          "DELETE FROM " + table, "INSERT INTO %1$s SELECT * FROM old_%1$s".formatted(table));
    }
    erp.execute("UPDATE items SET v = 'new', changed = 5000 WHERE id = 1");

    try (BackgroundRun run = shell.run()) {
      run.await(this::values, List.of("1,new", "2,b", "3,c", "4,4"));
    }
  }

  private TestDatabase database(String server, String name) throws Exception {
    return switch (server) {
      case "postgres" -> PostgresServer.shared().newDatabase();
      case "maria" -> MariaServer.shared().newDatabase();
      default -> TestDatabase.sqlite(folder.resolve(name + ".db"));
    };
  }

  private TestDatabase start(TestDatabase erp) throws Exception {
    erp.execute(CREATE, FILL);
    shell = Shell.serial(folder);
    shell.write("connections.yaml", erp.connection("erp"));
    define(", read: changes, updatedAt: changed");
    assertThat(built()).containsExactly("1,a", "2,b", "3,c");
    return erp;
  }

  private void define(String reading) throws IOException {
    shell.write(
        "items.yaml",
        """
        id: items
        window: 150ms
        sources: [{alias: s, connection: erp, table: items, key: [id], every: 100ms%s}]
        key: [id]
        columns: [{name: id, from: s.id}, {name: v, from: s.v}]
        """
            .formatted(reading));
  }

  private List<String> built() {
    shell.call("build");
    return values();
  }

  private List<String> values() {
    return shell.csv().lines().skip(1).toList();
  }
}
