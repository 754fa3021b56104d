package dev.composite.connectors.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.table.ActivityCode;
import dev.composite.servers.TestDatabase;
import dev.composite.store.activity.Activity;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How an app's table is first bound, and follows the composite's columns. */
class TableSetupIT extends BoundTableRig {
  @Test
  void anIndexThatWasLeftUnfinishedIsBuiltAgain() throws Exception {
    use("postgres");
    app.execute("CREATE TABLE t (id text, v text)");
    table.build(rows("1", "a"));
    String ofTheTable = " WHERE indrelid = 't'::regclass";
    app.execute("UPDATE pg_index SET indisvalid = false" + ofTheTable);
    table.build(rows("1", "a"));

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
    table.build("id,v\n1,1\n2,20\n3,3\n");
    table.build("id,v\n1,10\n2,2\n");

    assertThat(app.rows(LIVE)).containsExactly("1|10", "2|2");
    assertThat(table.check()).doesNotContain("will add");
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

    assertThat(table.failToBuild(rows("1", "a")))
        .contains("cannot set the table up")
        .doesNotContain("Have someone");
  }

  @Test
  void withoutTheRightToCreateTheMessageGivesSqlThatWorks() throws Exception {
    use("postgres");
    app.execute("CREATE ROLE writer LOGIN PASSWORD 'only-writes'");
    table.define(new TestDatabase(app.url(), "writer", "only-writes").connection("app"), COPY);

    String message = table.failToBuild(rows("1", "a"));
    assertThat(message).contains("permission denied", "run: CREATE TABLE");
    app.execute(
        message.substring(message.indexOf("CREATE TABLE")),
        "GRANT SELECT, INSERT, UPDATE ON t, t_events TO writer");

    table.build(rows("1", "a"));
    assertThat(app.rows(LIVE)).containsExactly("1|a");
  }

  @Test
  void namesThatCollideAt63BytesAreRefusedAndLaterOnesStopOnlyTheirRows() throws Exception {
    use("postgres");
    String colliding = "{\"id\": \"2\", \"%1$s1\": 1, \"%1$s2\": 2}\n".formatted("é".repeat(32));
    assertThat(table.failToBuild(colliding))
        .contains("é1` is longer than PostgreSQL's 63 bytes", "`map`");
    assertThat(app.rows("SELECT to_regclass('t')")).containsExactly("");

    table.run(rows("1", "a"));
    assertThat(app.rows(LIVE)).containsExactly("1|a");
    table.deliver(colliding + rows("1", "b"));
    assertThat(app.rows(LIVE)).containsExactly("1|b");
    assertThat(table.errors()).containsExactly("NOT_DELIVERED 1");
  }

  @Test
  void aColumnThatIsNoLongerWrittenIsNotedUntilItIsDropped() throws Exception {
    use("postgres");
    table.build(rows("1", "a"));
    app.execute("ALTER TABLE t ADD mine text");
    // As in a store from before the written columns were recorded.
    TestDatabase.sqlite(folder.resolve("store.db"))
        .execute("UPDATE targets SET written_columns = NULL");

    runWithColumn("w");
    assertThat(staleColumns()).containsExactly("v");
    runWithColumn("v");
    assertThat(staleColumns()).containsExactly("w");
    app.execute("ALTER TABLE t DROP w");
    table.probe();
    assertThat(staleColumns()).isEmpty();
  }

  private void runWithColumn(String name) throws IOException {
    String columns = "[{name: id, from: s.id}, {name: %s, from: s.w}]".formatted(name);
    table.define(app.connection("app"), COPY.replace("all", columns));
    table.run("id," + name + "\n1,a\n");
  }

  private List<String> staleColumns() {
    return table.activity().notes().stream()
        .map(Activity.Entry::topic)
        .filter(topic -> topic.code() == ActivityCode.STALE_COLUMN)
        .map(Activity.Topic::column)
        .toList();
  }
}
