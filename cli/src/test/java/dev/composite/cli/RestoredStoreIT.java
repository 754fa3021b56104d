package dev.composite.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.IntStream;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An earlier copy of the store is put back, and the app's table loses not a row meanwhile. */
class RestoredStoreIT {
  private static final String TABLE =
      """
      id: t
      window: 50ms
      sources: [{alias: s, file: s.csv, key: [id], every: 20ms}]
      key: [id]
      columns: all
      bound: [{connection: app, table: t, onRemove: delete}]
      """;
  private static final String READER =
      """
      id: reader
      window: 50ms
      sources: [{alias: t, composite: t, key: [id], every: 20ms}]
      key: [id]
      columns: all
      bound: [{connection: app, table: reader, onRemove: delete}]
      """;
  private static final String APP =
      """
      CREATE TABLE t (id TEXT, v TEXT);
      CREATE TABLE reader (id TEXT, v TEXT);
      CREATE TABLE deleted (id TEXT);
      CREATE TRIGGER of_t AFTER DELETE ON t BEGIN INSERT INTO deleted VALUES (old.id); END;
      CREATE TRIGGER of_reader AFTER DELETE ON reader BEGIN INSERT INTO deleted VALUES (old.id); END
      """;

  @TempDir private Path folder;
  private Shell shell;
  private Shell table;
  private Jdbi app;

  @BeforeEach
  void open() throws IOException {
    shell = new Shell(folder);
    table = new Shell(folder.resolve("t.yaml"));
    shell.write("connections.yaml", "app: {jdbc: 'jdbc:sqlite:app.db'}\n");
    shell.write("t.yaml", TABLE);
    execute("app.db", APP);
    app = Jdbi.create(urlOf("app.db"));
    writeRows(100);
  }

  @ParameterizedTest(name = "the job was rebuilt after the copy: {0}")
  @ValueSource(booleans = {false, true})
  void whileTheJobIsStopped(boolean rebuilt) throws Exception {
    shell = Shell.serial(folder);
    runUntilItHas(100);
    copyStore();
    if (rebuilt) {
      shell.call("build");
    }
    // Two runs, since the last checkpoint alone could send its own window again.
    for (int rows : List.of(105, 110)) {
      writeRows(rows);
      runUntilItHas(rows);
    }
    restoreStore();

    runUntilItHas(110);
    assertThat(query("SELECT id FROM deleted")).isEmpty();
    assertThat(table.activity().get("history").toString()).contains("restored from a backup");
  }

  @ParameterizedTest(name = "the job was rebuilt after the copy: {0}")
  @ValueSource(booleans = {false, true})
  void underARunningJob(boolean rebuilt) throws Exception {
    try (BackgroundRun run = shell.run()) {
      run.expectRestarts();
      awaitRows(run, 100);
      copyStore();
      if (rebuilt) {
        shell.call("recompute");
      }
      writeRows(110);
      awaitRows(run, 110);
      writeRows(120);
      awaitRows(run, 120);
      restoreStore();

      awaitRows(run, 120);
      writeRows(130);
      awaitRows(run, 130);
    }
    assertThat(query("SELECT id FROM deleted")).isEmpty();
  }

  @Test
  void aTableThatReadsItIsNotSetBackEither() throws Exception {
    shell.write("reader.yaml", READER);
    String reader = "SELECT count(*) FROM reader";
    try (BackgroundRun run = Shell.serial(folder).run()) {
      run.expectRestarts();
      run.await(() -> query(reader), List.of("100"));
      copyStore();
      for (int rows = 110; rows <= 130; rows += 10) {
        writeRows(rows);
        run.await(() -> query(reader), List.of(String.valueOf(rows)));
        if (rows == 120) {
          restoreStore();
        }
      }
    }
    assertThat(query("SELECT id FROM deleted")).isEmpty();
  }

  /** They wait in the store alone, and no version has been published since the copy. */
  @Test
  void removalsThatWereHeldAreHeldAgain() throws Exception {
    shell.write("t.yaml", TABLE + "gate: {removalHaltThreshold: 0.1}\n");
    try (BackgroundRun run = shell.run()) {
      run.expectRestarts();
      awaitRows(run, 100);
      copyStore();
      writeRows(80);
      run.await(this::status, "PENDING_REMOVAL_REVIEW");
      restoreStore();

      run.await(this::status, "PENDING_REMOVAL_REVIEW");
      assertThat(query("SELECT id FROM deleted")).isEmpty();
      shell.call("review approve");
      awaitRows(run, 80);
    }
  }

  private void runUntilItHas(int rows) {
    try (BackgroundRun run = shell.run()) {
      run.expectRestarts();
      run.await(() -> run.output().contains("up to date"), true);
      awaitRows(run, rows);
    }
  }

  /** The app's table comes first, since a look at it costs far less than a command. */
  private void awaitRows(BackgroundRun run, int rows) {
    List<String> count = List.of(String.valueOf(rows));
    run.await(() -> query("SELECT count(*) FROM t"), count);
    run.await(
        () -> {
          JsonNode activity = table.activity();
          return List.of(
              activity.get("status").asText(),
              activity.get("rows").asInt(),
              query("SELECT count(*) FROM t"));
        },
        List.of("UP_TO_DATE", rows, count));
  }

  private String status() {
    return table.activity().get("status").asText();
  }

  private void writeRows(int rows) throws IOException {
    shell.write(
        "s.csv",
        IntStream.range(0, rows).mapToObj(id -> id + ",a\n").collect(joining("", "id,v\n", "")));
  }

  private void copyStore() {
    execute(".composite/store.db", "backup to '" + folder.resolve("copy.db") + "'");
  }

  private void restoreStore() {
    execute(".composite/store.db", "restore from '" + folder.resolve("copy.db") + "'");
  }

  private void execute(String file, String sql) {
    try (Connection connection = DriverManager.getConnection(urlOf(file));
        Statement statement = connection.createStatement()) {
      statement.executeUpdate(sql);
    } catch (SQLException failure) {
      throw new AssertionError(failure);
    }
  }

  private List<String> query(String sql) {
    return app.withHandle(handle -> handle.createQuery(sql).mapTo(String.class).list());
  }

  private String urlOf(String file) {
    return "jdbc:sqlite:" + folder.resolve(file);
  }
}
