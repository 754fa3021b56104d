package dev.composite.connectors.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.servers.TestDatabase;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Windows of several pages, of which further subtasks take shares. */
class SharedWindowsIT extends BoundTableRig {
  private static final String IN_PAGES = COPY.replace("table: t", "table: t, atomic: false");

  /** Enough to be staged. */
  private static final int LARGE = 20_000;

  /** Each row says which connection has inserted it, and by which statement. */
  private static final String TABLE =
      """
      CREATE TABLE t (id text, v text CHECK (v <> 'refused'), amount numeric,
        writer integer DEFAULT pg_backend_pid(), merged boolean DEFAULT (current_query() LIKE 'WITH%'))
      """;

  private static final String WRITERS = "SELECT count(DISTINCT writer) FROM t";

  @BeforeEach
  void share() throws Exception {
    use("postgres", TABLE);
    table.useHelpers(2);
  }

  @Test
  void aLoadAndAWindowAreWrittenThroughSeveralConnections() throws Exception {
    table.define(app.connection("app"), IN_PAGES);
    table.run(many(0, "a"));
    assertThat(app.rows(VALUES)).containsExactly("a|2500");
    assertThat(app.rows(WRITERS)).doesNotContain("1");

    table.deliver(numbered(0, MANY, id -> id == 999 ? "refused" : "b"));
    assertThat(app.rows(VALUES)).containsExactly("a|1", "b|2499");
    assertThat(table.errors()).containsExactly("NOT_DELIVERED 1");
  }

  @Test
  void aWholeWindowIsStagedByOthersAndMergedByOne() throws Exception {
    String marked = COPY.replace("table: t", "table: t, defaults: {amount: 1.5}");
    table.define(app.connection("app"), marked);
    table.run(numbered(0, LARGE, id -> "a"));
    assertThat(app.rows(VALUES)).containsExactly("a|20000");
    assertThat(app.rows("SELECT DISTINCT merged, amount FROM t ORDER BY 1"))
        .containsExactly("f|1.5", "t|1.5");

    table.deliver(numbered(100, LARGE, id -> id == 999 ? "" : "{b}\\"));
    assertThat(app.rows(VALUES)).containsExactly("{b}\\|19999", "|1");
    assertThat(app.rows("SELECT id FROM t WHERE v IS NULL")).containsExactly("999");
    assertThat(app.rows("SELECT count(*) FROM t_events")).containsExactly("100");
    assertThat(app.rows(WRITERS)).containsExactly("1");
    assertThat(app.rows("SELECT count(*) FROM t_staged")).containsExactly("0");
    assertThat(table.verify().counts().samples()).isEmpty();
  }

  @Test
  void aLoadOfMoreSharesThanSubtasksArrivesWhole() throws Exception {
    table.build(numbered(0, 3 * LARGE, id -> "a"));

    assertThat(app.rows(VALUES)).containsExactly("a|60000");
    assertThat(app.rows("SELECT DISTINCT merged FROM t ORDER BY 1")).containsExactly("f", "t");
  }

  @Test
  void aShareThatCannotBeMergedGoesByPagesInTheSameWindow() throws Exception {
    table.run(numbered(0, LARGE, id -> id == 999 ? "refused" : "a"));

    assertThat(app.rows(VALUES)).containsExactly("a|19999");
    assertThat(table.errors()).containsExactly("NOT_DELIVERED 1");
    assertThat(app.rows("SELECT count(*) FROM t_staged")).containsExactly("0");
  }

  @Test
  void whatAKilledJobHasStagedIsHiddenFromOtherUsersAndGoesAtTheNextStart() throws Exception {
    String user = "other" + app.url().replaceAll(".*/", "");
    app.execute(
        "CREATE ROLE " + user + " LOGIN PASSWORD 'secret'",
        "ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO " + user);
    table.build(numbered(0, LARGE, id -> "a"));
    app.execute("INSERT INTO t_staged VALUES ('ticket', 1, '{salary}')");

    assertThat(new TestDatabase(app.url(), user, "secret").rows("SELECT _cells FROM t_staged"))
        .isEmpty();

    table.build(numbered(0, 0, id -> "a"));
    assertThat(app.rows("SELECT count(*) FROM t_staged")).containsExactly("0");
  }

  @Test
  void theAppsOwnTableOfThatNameIsLeftAlone() throws Exception {
    app.execute("CREATE TABLE t_staged (mine text)", "INSERT INTO t_staged VALUES ('kept')");
    table.build(numbered(0, LARGE, id -> "a"));

    assertThat(app.rows(VALUES)).containsExactly("a|20000");
    assertThat(app.rows("SELECT mine FROM t_staged")).containsExactly("kept");
  }

  @Test
  void aUserWhoMayHaveOneConnectionGetsEveryRow() throws Exception {
    String user = "single" + app.url().replaceAll(".*/", "");
    app.execute(
        "DROP TABLE t",
        "CREATE ROLE " + user + " LOGIN PASSWORD 'secret' CONNECTION LIMIT 1",
        "GRANT ALL ON SCHEMA public TO " + user);
    table.define(new TestDatabase(app.url(), user, "secret").connection("app"), IN_PAGES);

    table.build(many(0, "a"));

    assertThat(app.rows(VALUES)).containsExactly("a|2500");
  }

  @Test
  void aTableWhoseTriggerCouldLeadPagesIntoADeadlockHasOneWriter() throws Exception {
    app.execute(
        """
        CREATE TABLE counts (v text PRIMARY KEY, n integer);
        INSERT INTO counts VALUES ('0', 0), ('1', 0);
        CREATE FUNCTION tally() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
          UPDATE counts SET n = n + 1 WHERE v = NEW.v;
          RETURN NEW;
        END $$;
        CREATE TRIGGER tally BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION tally()
        """);
    table.define(app.connection("app"), IN_PAGES);
    // Each page begins with the value that the next one ends with.
    table.build(numbered(1_000, 4_000, id -> (id + 500) / 1_000 % 2));

    assertThat(app.rows("SELECT v, n FROM counts ORDER BY v")).containsExactly("0|2000", "1|2000");
    assertThat(app.rows(WRITERS)).containsExactly("1");
  }
}
