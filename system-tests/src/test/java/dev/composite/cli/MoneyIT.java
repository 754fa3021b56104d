package dev.composite.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.servers.PostgresServer;
import dev.composite.servers.TestDatabase;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code -Dmoney.locale=de_DE.UTF-8} sets an {@code lc_monetary} that the machine has. */
class MoneyIT {
  @TempDir private Path folder;
  private Shell shell;
  private TestDatabase erp;

  @BeforeEach
  void create() throws Exception {
    erp = PostgresServer.shared().newDatabase();
    erp.execute(
        "ALTER DATABASE %s SET lc_monetary = '%s'"
            .formatted(
                erp.rows("SELECT current_database()").get(0),
                System.getProperty("money.locale", "C")));
    erp.execute(
        "CREATE DOMAIN cash AS money",
        "CREATE DOMAIN price AS cash",
        "CREATE TABLE t (id int PRIMARY KEY, m money, p price, list price[])");
    shell = Shell.serial(folder);
    shell.write("connections.yaml", erp.connection("erp"));
  }

  @Test
  void itIsANumberInASnapshotAndInTheLog() throws Exception {
    insert(1, "12.50");
    insert(2, "-3");
    shell.write(
        "t.yaml",
        """
        id: t
        window: 100ms
        sources: [{alias: t, connection: erp, table: t, read: log}]
        key: [one]
        columns: [{name: one, formula: '1'}, {name: most, rollup: max, from: t.m}, {name: least, rollup: min, from: t.p}]
        """);
    try (BackgroundRun run = shell.run()) {
      run.await(() -> shell.csv().lines().skip(1).toList(), List.of("1,12.5,-3"));
      insert(3, "1000");
      insert(4, "-1234.56");
      run.await(() -> shell.csv().lines().skip(1).toList(), List.of("1,1000,-1234.56"));
    }
  }

  @Test
  void itIsPolledAsANumberAndBoundAsItWas() throws Exception {
    insert(1, "-1234.50");
    erp.execute("CREATE TABLE copy (LIKE t)");
    shell.write(
        "t.yaml",
        """
        id: t
        sources: [{alias: t, connection: erp, query: SELECT * FROM t, key: [id]}]
        key: [id]
        columns: all
        bound: [{connection: erp, table: copy}]
        """);
    shell.call("build");

    assertThat(shell.csv().lines()).contains("1,-1234.5,-1234.5,\"{-1234.50,NULL}\"");
    assertThat(erp.rows("SELECT id, m, p, list FROM copy")).isEqualTo(erp.rows("SELECT * FROM t"));
    assertThat(shell.call("verify").out()).contains("equals the table");
  }

  @Test
  void textThatAnEarlierReleaseKeptIsCorrectedEvenInARowThatIsDeleted() throws Exception {
    insert(1, "1000");
    insert(2, "5");
    shell.write(
        "t.yaml",
        """
        id: t
        sources: [{alias: t, connection: erp, table: t, key: [id], read: changes, updatedAt: id}]
        columns: [{name: m, from: t.m}, {name: list, from: t.list}]
        """);
    shell.call("build");
    String text = erp.rows("SELECT m FROM t WHERE id = 1").get(0);
    erp.execute("DELETE FROM t WHERE id = 1");
    TestDatabase.sqlite(folder.resolve(".composite/store.db"))
        .execute(
            "UPDATE kept_records SET fields = replace(fields, '\"m\",1000', '\"m\",\""
                + text
                + "\"')",
            "DELETE FROM kept_files WHERE file_name = 'corrected values'");
    shell.call("build");

    assertThat(shell.csv().lines().skip(1))
        .containsExactlyInAnyOrder("1000,\"{1000.00,NULL}\"", "5,\"{5.00,NULL}\"");
  }

  private void insert(int id, String amount) throws SQLException {
    erp.execute(
        "INSERT INTO t SELECT %s, m, m, ARRAY[m, NULL] FROM CAST(CAST(%s AS numeric) AS money) AS m"
            .formatted(id, amount));
  }
}
