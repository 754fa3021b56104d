package dev.composite.connectors.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.table.Status;
import dev.composite.job.deliver.DeliveredTable;
import dev.composite.servers.PostgresServer;
import dev.composite.servers.TestDatabase;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What an app's constraints and triggers make of the rows that are sent to its table. */
class RefusedWritesIT extends BoundTableRig {
  private static final String FUNCTION =
      "CREATE FUNCTION act() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN %s; END $$";

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          postgres; v integer UNIQUE
          postgres; list integer NOT NULL DEFAULT 1, v integer NOT NULL, UNIQUE (list, v)
          maria;    v varchar(4) NOT NULL UNIQUE
          sqlite;   v integer NOT NULL UNIQUE ON CONFLICT IGNORE
          sqlite;   v integer PRIMARY KEY
          """)
  void rowsExchangeUniqueValuesBesideOneThatIsATrueDuplicate(String server, String columns)
      throws Exception {
    use(server, "CREATE TABLE t (id text, " + columns + ")");
    build("a,1", "b,2", "c,3", "d,4", "e,5", "f,6", "g,7");

    assertThat(build("a,2", "b,1", "c,4", "d,5", "e,3", "f,7", "g,7"))
        .containsExactly("NOT_DELIVERED 1");
    assertThat(held()).containsExactly("a|2", "b|1", "c|4", "d|5", "e|3", "f|6", "g|7");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          sqlite; text NOT NULL ON CONFLICT REPLACE DEFAULT 'none' UNIQUE ON CONFLICT REPLACE
          sqlite; text NOT NULL ON CONFLICT IGNORE UNIQUE ON CONFLICT ROLLBACK
          maria;  varchar(9) NOT NULL DEFAULT 'none' UNIQUE
          """)
  void aConflictNeitherReplacesARowNorMakesUpAValue(String server, String column) throws Exception {
    use(server, "CREATE TABLE t (id text, v " + column + ")");
    app.execute("INSERT INTO t VALUES ('y', 'own'), ('z', 'also')");
    build("a,1");

    assertThat(build("a,own", "b,also", "c,", "d,4")).containsExactly("NOT_DELIVERED 3");
    assertThat(held()).containsExactly("a|1", "d|4", "y|own", "z|also");
  }

  @Test
  void aLenientMariaDbCutsNoValueAndNumbersNoRow() throws Exception {
    use("maria", "CREATE TABLE t (id varchar(1), v integer AUTO_INCREMENT UNIQUE)");
    TestDatabase lenient =
        new TestDatabase(
            app.url() + "?sessionVariables=sql_mode=ANSI_QUOTES", app.user(), app.password());
    table.define(lenient.connection("app"), COPY);

    assertThat(build("a,0", "long,5")).containsExactly("NOT_DELIVERED 1");
    assertThat(held()).containsExactly("a|0");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          BEFORE | RETURN NULL
          BEFORE | IF OLD.v IS NULL THEN RETURN NULL; END IF; NEW.v := OLD.v; RETURN NEW
          AFTER  | DELETE FROM t WHERE id = NEW.id AND OLD.v IS NULL; UPDATE t SET v = OLD.v WHERE id = NEW.id; RETURN NULL
          """)
  void aWriteThatATriggerSkipsOrUndoesIsNotDelivered(String moment, String body) throws Exception {
    use(
        "postgres",
        "CREATE TABLE t (id text, v text)",
        FUNCTION.formatted(body),
        "CREATE TRIGGER act %s INSERT OR UPDATE ON t FOR EACH ROW WHEN (NEW.v = 'no') EXECUTE FUNCTION act()"
            .formatted(moment));
    assertThat(build("a,1", "b,2", "c,no")).containsExactly("NOT_DELIVERED 1");

    assertThat(build("a,no", "b,3", "c,no")).containsExactly("NOT_DELIVERED 2");
    assertThat(held()).containsExactly("a|1", "b|3");
  }

  @Test
  void sqlitesTriggersMayTidyAValueAndKeepTheirOwnConflictClauses() throws Exception {
    use(
        "sqlite",
        "CREATE TABLE t (id text, v text)",
        "CREATE TABLE seen (id text UNIQUE)",
        """
        CREATE TRIGGER tidy AFTER UPDATE OF v ON t BEGIN
          INSERT OR REPLACE INTO seen VALUES ('any');
          UPDATE t SET v = iif(NEW.v = 'no', OLD.v, upper(NEW.v)) WHERE id = NEW.id;
        END\
        """);
    build("a,X", "b,Y", "c,Z");

    assertThat(build("a,x", "b,no", "c,new")).containsExactly("NOT_DELIVERED 1");
    assertThat(held()).containsExactly("a|X", "b|Y", "c|NEW");
  }

  @ParameterizedTest
  @ValueSource(strings = {"postgres", "maria"})
  void refusedRowsAreListedWhileTheOthersFlow(String server) throws Exception {
    use(server);
    app.execute(
        "CREATE TABLE t (id integer, v varchar(5) UNIQUE, CHECK (v <> 'bad'))",
        "INSERT INTO t VALUES (99, 'mine')");
    table.run(
        rows(
            "1", "fine", "2", "far too long", "3", "bad", "4", "mine", "5.5", "half", "6", "also"));
    assertThat(table.errors()).containsExactly("NOT_DELIVERED 4");
    assertThat(app.rows(LIVE)).containsExactlyInAnyOrder("1|fine", "6|also", "99|mine");
    assertThat(table.samples().toLowerCase(Locale.ROOT))
        .contains("too long", "constraint", "not a whole number");
    assertThat(table.activity().status()).isEqualTo(Status.UP_TO_DATE);

    table.deliver(rows("1", "fine", "2", "short", "4", "mine", "6", "also"));
    app.execute("DELETE FROM t WHERE id = 99");
    table.probe();
    assertThat(app.rows(LIVE)).containsExactly("1|fine", "2|short", "4|mine", "6|also");
    assertThat(table.errors()).isEmpty();
  }

  @Test
  void textThatPostgresRefusesAndADeferredConstraintStopOnlyTheirRows() throws Exception {
    use("postgres");
    app.execute(
        "CREATE TABLE known (v text PRIMARY KEY)",
        "INSERT INTO known VALUES ('a')",
        "CREATE TABLE t (id text, v text REFERENCES known DEFERRABLE INITIALLY DEFERRED)");
    table = new DeliveredTable(folder, PostgresServer.shared().newDatabase().urlWithLogin());
    table.define(app.connection("app"), COPY);

    String rows = rows("1", "a", "2", "nul\\u0000", "3", "unknown", "4\\u0000", "a", "5", "a");
    assertThat(table.build(rows)).containsExactly("NOT_DELIVERED 3");
    assertThat(app.rows(LIVE)).containsExactly("1|a", "5|a");
  }

  /** Returns the errors. */
  private List<String> build(String... lines) {
    return table.build("id,v\n" + String.join("\n", lines));
  }

  private List<String> held() {
    return app.rows("SELECT id, v FROM t ORDER BY id");
  }
}
