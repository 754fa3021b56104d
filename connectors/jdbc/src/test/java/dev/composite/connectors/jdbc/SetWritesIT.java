package dev.composite.connectors.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.servers.TestDatabase;
import org.junit.jupiter.api.Test;

/** PostgreSQL takes a page's updates, removals and inserts in one statement each. */
class SetWritesIT extends BoundTableRig {
  private static final String EVENTS = "SELECT key FROM t_events";

  @Test
  void rowsComeChangeGoAndReturnAsTheyWouldOneByOne() throws Exception {
    use("postgres", "CREATE TABLE t (id text, v text, how text DEFAULT current_query())");
    table.run(rows("1", "a", "2", "a", "3", "a", "4", "a"));

    table.deliver(rows("1", "", "2", "", "5", "NULL", "6", "{\\\"x\\\\"));
    assertThat(app.rows(LIVE)).containsExactly("1|", "2|", "5|NULL", "6|{\"x\\");
    assertThat(app.rows("SELECT id FROM t WHERE v IS NULL ORDER BY 1")).containsExactly("1", "2");
    assertThat(app.rows("SELECT id FROM t WHERE how LIKE '%unnest%' ORDER BY 1"))
        .containsExactly("5", "6");
    assertThat(
            app.rows(
                "SELECT id, v, _sources FROM t JOIN t_events ON (key, version, time) = (_key,"
                    + " _version, _removed_at) ORDER BY 1"))
        .containsExactly("3|a|s", "4|a|s");

    table.deliver(rows("1", "", "2", "", "3", "b", "4", "c", "5", "NULL", "6", "d"));
    assertThat(app.rows(LIVE)).containsExactly("1|", "2|", "3|b", "4|c", "5|NULL", "6|d");
    assertThat(app.rows(EVENTS)).hasSize(2);
    assertThat(table.verify().counts().samples()).isEmpty();
  }

  @Test
  void deletedRowsLeaveTheirRecordsAndOneThatTheAppRefersToIsListed() throws Exception {
    use(
        "postgres",
        "CREATE TABLE t (id text UNIQUE, v text)",
        "CREATE TABLE notes (id text REFERENCES t (id))");
    table.define(app.connection("app"), COPY.replace("table: t", "table: t, onRemove: delete"));
    table.run(numbered(1, 6, id -> "a"));

    table.deliver(numbered(3, 4, id -> "a"));
    assertThat(app.rows("SELECT id FROM t ORDER BY 1")).containsExactly("3", "4", "5", "6");
    assertThat(app.rows(EVENTS)).hasSize(2);

    app.execute("INSERT INTO notes VALUES ('4')");
    table.deliver(numbered(6, 1, id -> "a"));
    assertThat(app.rows("SELECT id FROM t ORDER BY 1")).containsExactly("4", "6");
    assertThat(app.rows(EVENTS)).hasSize(4);
    assertThat(table.errors()).containsExactly("NOT_DELIVERED 1");
  }

  @Test
  void aTriggerOnTheRecordsStillFindsTheRowThatIsDeleted() throws Exception {
    use("postgres");
    table.define(app.connection("app"), COPY.replace("table: t", "table: t, onRemove: delete"));
    table.run(numbered(1, 4, id -> "v" + id));
    app.execute(
        """
        CREATE TABLE archive (v text);
        CREATE FUNCTION keep() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
          INSERT INTO archive SELECT v FROM t WHERE _key = NEW.key;
          RETURN NEW;
        END $$;
        CREATE TRIGGER keep AFTER INSERT ON t_events FOR EACH ROW EXECUTE FUNCTION keep()
        """);

    table.deliver(numbered(3, 2, id -> "v" + id));

    assertThat(app.rows("SELECT v FROM archive ORDER BY 1")).containsExactly("v1", "v2");
  }

  @Test
  void aRowThatRowSecurityWouldHideIsNotDelivered() throws Exception {
    use("postgres");
    String user = "limited" + app.url().replaceAll(".*/", "");
    app.execute(
        "CREATE ROLE " + user + " LOGIN PASSWORD 'secret'",
        "GRANT ALL ON SCHEMA public TO " + user);
    table.define(new TestDatabase(app.url(), user, "secret").connection("app"), COPY);
    table.run(rows("1", "a"));
    app.execute(
        "ALTER TABLE t ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY",
        "CREATE POLICY shown ON t USING (v <> 'hidden') WITH CHECK (true)");

    table.deliver(rows("1", "a", "2", "b", "3", "hidden"));

    assertThat(app.rows(LIVE)).containsExactly("1|a", "2|b");
    assertThat(table.errors()).containsExactly("NOT_DELIVERED 1");
  }
}
