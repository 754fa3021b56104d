package dev.composite.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.job.deliver.DeliveredTable;
import dev.composite.servers.KafkaServer;
import dev.composite.servers.PostgresServer;
import dev.composite.servers.TestDatabase;
import java.nio.file.Path;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Windows of several pages, from a store in PostgreSQL. */
class LargeWindowsIT {
  private static final String IN_COMPANY =
      """
      CREATE SEQUENCE writers;
      CREATE FUNCTION has_company() RETURNS boolean LANGUAGE plpgsql AS $$ BEGIN
        IF current_setting('writer.number', true) IS NULL THEN
          PERFORM set_config('writer.number', nextval('writers')::text, false);
        END IF;
        WHILE (SELECT last_value FROM writers) < %s LOOP PERFORM pg_sleep(0.01); END LOOP;
        RETURN true;
      END $$;
      ALTER TABLE t ADD CHECK (has_company())
      """;

  private final String store = PostgresServer.shared().newDatabase().urlWithLogin();

  @TempDir private Path folder;

  LargeWindowsIT() throws Exception {}

  @Test
  void aJobsSubtasksShareAWindow() throws Exception {
    TestDatabase app = PostgresServer.shared().newDatabase();
    app.execute("CREATE TABLE t (id text, v text)", inCompanyOf(2));
    Shell shell = new Shell(folder);
    shell.write("connections.yaml", app.connection("out"));
    shell.write(
        "copy.yaml",
        """
        id: copy
        sources: [{alias: s, file: s.csv, key: [id]}]
        key: [id]
        columns: all
        bound: [{connection: out, table: t, atomic: false}]
        """);
    shell.write("s.csv", rows(2_500, id -> id + ",a"));

    shell.call("build", "--store", store, "--parallelism", "2");

    assertThat(app.rows("SELECT v, count(*) FROM t GROUP BY v")).containsExactly("a|2500");
  }

  /** Each old row gives up its message key, which a new row on another page takes. */
  @Test
  void aMessageKeyThatMovesToAnotherRowKeepsItsMessage() throws Exception {
    KafkaServer kafka = KafkaServer.shared();
    String topic = kafka.newTopic(2);
    String definition =
        "key: [%s]\ncolumns: all\nbound: [{connection: out, topic: %s, format: upsert}]";
    try (DeliveredTable table = new DeliveredTable(folder, store)) {
      table.define(kafka.connection("out"), definition.formatted("id", topic));
      table.build(rows(10_000, id -> "K" + id + ",a"));

      table.define(
          kafka.connection("out"), definition.formatted("{column: id, coerce: exact}", topic));
      table.build(rows(20_000, id -> (id < 10_000 ? "K" : "k") + id % 10_000 + ",b"));
    }

    assertThat(kafka.liveRows(topic))
        .map(row -> row.get("v").asText())
        .hasSize(20_000)
        .containsOnly("b");
  }

  /** Has no row written to the table "t" until so many connections are writing. */
  static String inCompanyOf(int writers) {
    return IN_COMPANY.formatted(writers);
  }

  private static String rows(int count, IntFunction<String> line) {
    return IntStream.range(0, count).mapToObj(line).collect(joining("\n", "id,v\n", "\n"));
  }
}
