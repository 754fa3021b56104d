package dev.composite.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.servers.KafkaServer;
import dev.composite.servers.PostgresServer;
import dev.composite.servers.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Windows of several pages, which the shards write at the same time. */
class LargeWindowsIT {
  private static final int ROWS = 4_000;
  private static final String VALUES =
      "SELECT v, count(*) FROM t WHERE _removed_at IS NULL GROUP BY v ORDER BY v";

  /** No row is written until a second connection is writing too. */
  private static final String IN_COMPANY =
      """
      CREATE SEQUENCE statements;
      CREATE FUNCTION await_company() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        PERFORM nextval('statements');
        WHILE (SELECT last_value FROM statements) < 2 LOOP PERFORM pg_sleep(0.01); END LOOP;
        RETURN NULL;
      END $$;
      CREATE TRIGGER await_company BEFORE INSERT OR UPDATE ON t EXECUTE FUNCTION await_company()
      """;

  private final TestDatabase app = PostgresServer.shared().newDatabase();
  private final String store = PostgresServer.shared().newDatabase().urlWithLogin();

  @TempDir private Path folder;
  private Shell shell;

  LargeWindowsIT() throws Exception {}

  @Test
  void aLoadAndAWindowAreWrittenThroughSeveralConnections() throws Exception {
    define(app.connection("out"), "{connection: out, table: t, atomic: false}");
    app.execute("CREATE TABLE t (id text, v text CHECK (v <> 'refused'))", IN_COMPANY);
    write(0, ROWS, id -> "k" + id + ",a");

    try (BackgroundRun run = shell.run("--store", store, "--parallelism", "2")) {
      run.await(() -> app.rows(VALUES), List.of("a|4000"));
      app.execute("ALTER SEQUENCE statements RESTART");
      write(0, ROWS, id -> "k" + id + (id == 2_500 ? ",refused" : ",b"));

      run.await(() -> app.rows(VALUES), List.of("a|1", "b|3999"));
    }
  }

  @Test
  void aUserWhoMayHaveOneConnectionGetsEveryRow() throws Exception {
    String user = "single" + app.url().replaceAll(".*/", "");
    app.execute(
        "CREATE ROLE " + user + " LOGIN PASSWORD 'secret' CONNECTION LIMIT 1",
        "GRANT ALL ON SCHEMA public TO " + user);
    define(
        new TestDatabase(app.url(), user, "secret").connection("out"),
        "{connection: out, table: t, atomic: false}");
    write(0, ROWS, id -> "k" + id + ",a");

    build();

    assertThat(app.rows(VALUES)).containsExactly("a|4000");
  }

  @Test
  void aTriggerThatLeadsThePagesIntoADeadlockLosesNoRow() throws Exception {
    define(app.connection("out"), "{connection: out, table: t, atomic: false}");
    app.execute(
        "CREATE TABLE t (id text, v text)",
        IN_COMPANY,
        """
        CREATE TABLE counts (v text PRIMARY KEY, n integer);
        INSERT INTO counts VALUES ('0', 0), ('1', 0);
        CREATE FUNCTION tally() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
          UPDATE counts SET n = n + 1 WHERE v = NEW.v;
          RETURN NEW;
        END $$;
        CREATE TRIGGER tally BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION tally()
        """);
    // Each page begins with the value that the next one ends with.
    write(1_000, 1_000 + ROWS, id -> id + "," + (id + 500) / 1_000 % 2);

    build();

    assertThat(app.rows("SELECT v, n FROM counts ORDER BY v")).containsExactly("0|2000", "1|2000");
  }

  /** Each old row gives up its message key, which a new row on another page takes. */
  @Test
  void aMessageKeyThatMovesToAnotherRowKeepsItsMessage() throws Exception {
    KafkaServer kafka = KafkaServer.shared();
    String topic = kafka.newTopic(2);
    String target = "{connection: out, topic: " + topic + ", format: upsert}";
    define(kafka.connection("out"), target);
    write(0, 10_000, id -> "K" + id + ",a");
    build();

    define(kafka.connection("out"), target, "{column: id, coerce: exact}");
    write(0, 20_000, id -> (id < 10_000 ? "K" : "k") + id % 10_000 + ",b");
    build();

    assertThat(kafka.liveRows(topic))
        .map(row -> row.get("v").asText())
        .hasSize(20_000)
        .containsOnly("b");
  }

  private void build() {
    shell.call("build", "--store", store, "--parallelism", "2");
  }

  private void define(String connection, String target) throws IOException {
    define(connection, target, "id");
  }

  private void define(String connection, String target, String key) throws IOException {
    shell = new Shell(folder);
    shell.write("connections.yaml", connection);
    shell.write(
        "copy.yaml",
        """
        id: copy
        window: 50ms
        sources: [{alias: s, file: s.csv, key: [id], every: 20ms}]
        key: [%s]
        columns: all
        bound: [%s]
        """
            .formatted(key, target));
  }

  private void write(int firstId, int endId, IntFunction<String> line) throws IOException {
    shell.write(
        "s.csv",
        IntStream.range(firstId, endId).mapToObj(line).collect(joining("\n", "id,v\n", "\n")));
  }
}
