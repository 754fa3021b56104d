package dev.composite.connectors.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.servers.TestDatabase;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Windows of several pages, which two shards write at the same time. */
class ShardedTablesIT extends BoundTableRig {
  private static final String IN_PAGES = COPY.replace("table: t", "table: t, atomic: false");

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

  @BeforeEach
  void shard() throws Exception {
    use("postgres");
    table.define(app.connection("app"), IN_PAGES);
    table.useShards(2);
  }

  @Test
  void aLoadAndAWindowAreWrittenThroughSeveralConnections() throws Exception {
    app.execute("CREATE TABLE t (id text, v text CHECK (v <> 'refused'))", IN_COMPANY);
    table.run(many(0, "a"));
    assertThat(app.rows(VALUES)).containsExactly("a|2500");

    app.execute("ALTER SEQUENCE statements RESTART");
    table.deliver(numbered(0, MANY, id -> id == 2_000 ? "refused" : "b"));
    assertThat(app.rows(VALUES)).containsExactly("a|1", "b|2499");
  }

  @Test
  void aUserWhoMayHaveOneConnectionGetsEveryRow() throws Exception {
    String user = "single" + app.url().replaceAll(".*/", "");
    app.execute(
        "CREATE ROLE " + user + " LOGIN PASSWORD 'secret' CONNECTION LIMIT 1",
        "GRANT ALL ON SCHEMA public TO " + user);
    table.define(new TestDatabase(app.url(), user, "secret").connection("app"), IN_PAGES);

    table.build(many(0, "a"));

    assertThat(app.rows(VALUES)).containsExactly("a|2500");
  }

  @Test
  void aTriggerThatLeadsThePagesIntoADeadlockLosesNoRow() throws Exception {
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
    table.build(numbered(1_000, 4_000, id -> (id + 500) / 1_000 % 2));

    assertThat(app.rows("SELECT v, n FROM counts ORDER BY v")).containsExactly("0|2000", "1|2000");
  }
}
