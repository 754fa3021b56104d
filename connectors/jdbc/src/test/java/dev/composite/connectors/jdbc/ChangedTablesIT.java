package dev.composite.connectors.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Bound tables that are restored, emptied or dropped behind the job's back. */
class ChangedTablesIT extends BoundTableRig {
  @ParameterizedTest
  @ValueSource(strings = {"postgres", "maria", "sqlite"})
  void aRunningJobMendsATableThatWasRestoredEmptiedOrDropped(String server) throws Exception {
    use(server);
    table.run("id,v\n1,a\n2,a\n3,a\n");
    assertThat(app.rows(LIVE)).containsExactly("1|a", "2|a", "3|a");
    app.execute("CREATE TABLE dump AS SELECT * FROM t");
    table.deliver("id,v\n1,b\n2,a\n3,a\n");
    assertThat(app.rows(LIVE)).containsExactly("1|b", "2|a", "3|a");
    assertThat(mends()).isZero();

    // As many rows as before, and a later window on top.
    app.execute("DELETE FROM t", "INSERT INTO t SELECT * FROM dump");
    table.deliver("id,v\n1,b\n2,c\n3,a\n");
    List<String> all = List.of("1|b", "2|c", "3|a");
    assertThat(app.rows(LIVE)).isEqualTo(all);
    assertThat(mends()).isEqualTo(1);

    app.execute(server.equals("sqlite") ? "DELETE FROM t" : "TRUNCATE t");
    table.probe();
    assertThat(app.rows(LIVE)).isEqualTo(all);
    assertThat(mends()).isEqualTo(2);

    app.execute("DROP TABLE t");
    table.probe();
    assertThat(app.rows(LIVE)).isEqualTo(all);
    assertThat(mends()).isEqualTo(3);
  }

  @Test
  void aRestoreThatIsUnderWayIsLeftToFinish() throws Exception {
    use("postgres");
    table.run("id,v\n1,a\n");
    app.execute("ALTER TABLE t ADD mine text DEFAULT 'kept'", "CREATE TABLE dump AS TABLE t");
    table.deliver("id,v\n1,b\n");
    assertThat(app.rows(LIVE)).containsExactly("1|b");

    try (Connection restore = app.connect();
        Statement steps = restore.createStatement()) {
      steps.execute("SET application_name = 'pg_restore'");
      steps.execute("DROP TABLE t; CREATE TABLE t (LIKE dump)");
      table.probe();
      assertThat(table.errors()).containsExactly("TARGET_UNREACHABLE 1");
      assertThat(app.rows(LIVE)).isEmpty();
      steps.execute("INSERT INTO t TABLE dump; ALTER TABLE t ADD PRIMARY KEY (_key)");
    }
    table.await(() -> app.rows("SELECT v, mine FROM t"), List.of("b|kept"));
  }

  @Test
  void aDatabaseFileThatIsReplacedByAnEarlierCopyIsMended() throws Exception {
    use("sqlite");
    table.run("id,v\n1,a\n");
    app.execute("VACUUM INTO '" + folder.resolve("copy.db") + "'");
    table.deliver("id,v\n1,b\n");
    assertThat(app.rows(LIVE)).containsExactly("1|b");

    Files.move(folder.resolve("copy.db"), folder.resolve("app.db"), StandardCopyOption.ATOMIC_MOVE);
    table.probe();

    assertThat(app.rows(LIVE)).containsExactly("1|b");
    assertThat(mends()).isEqualTo(1);
  }

  @Test
  void anOldRowThatIsDeletedComesBack() throws Exception {
    use("postgres");
    table.build("id,v\n0,old\n");
    String rows = numbered(1, 99, id -> "a") + "0,old\n";
    table.build(rows);
    table.run(rows);

    app.execute("DELETE FROM t WHERE id = '0'");
    table.letPass(Duration.ofSeconds(20));
    table.probe();

    assertThat(app.rows("SELECT v FROM t WHERE id = '0'")).containsExactly("old");
  }

  private long mends() {
    return table.activity().history().stream()
        .filter(entry -> entry.note().contains("was mended"))
        .count();
  }
}
