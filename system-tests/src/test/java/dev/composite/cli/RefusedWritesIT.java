package dev.composite.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.servers.MariaServer;
import dev.composite.servers.PostgresServer;
import dev.composite.servers.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What an app's constraints and triggers make of the rows that are sent to its table. */
class RefusedWritesIT {
  private static final String FUNCTION =
      "CREATE FUNCTION act() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN %s; END $$";

  @TempDir private Path folder;
  private Shell shell;
  private TestDatabase app;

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
    assertThat(rows()).containsExactly("a|2", "b|1", "c|4", "d|5", "e|3", "f|6", "g|7");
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
    assertThat(rows()).containsExactly("a|1", "d|4", "y|own", "z|also");
  }

  @Test
  void aLenientMariaDbCutsNoValueAndNumbersNoRow() throws Exception {
    use("maria", "CREATE TABLE t (id varchar(1), v integer AUTO_INCREMENT UNIQUE)");
    TestDatabase lenient =
        new TestDatabase(
            app.url() + "?sessionVariables=sql_mode=ANSI_QUOTES", app.user(), app.password());
    shell.write("connections.yaml", lenient.connection("app"));

    assertThat(build("a,0", "long,5")).containsExactly("NOT_DELIVERED 1");
    assertThat(rows()).containsExactly("a|0");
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
    assertThat(rows()).containsExactly("a|1", "b|3");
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
    assertThat(rows()).containsExactly("a|X", "b|Y", "c|NEW");
  }

  /** Returns the errors. */
  private List<String> build(String... rows) throws IOException {
    shell.write("s.csv", "id,v\n" + String.join("\n", rows) + "\n");
    shell.call("build");
    return shell.errors();
  }

  private List<String> rows() {
    return app.rows("SELECT id, v FROM t ORDER BY id");
  }

  private void use(String server, String... statements) throws Exception {
    app =
        switch (server) {
          case "postgres" -> PostgresServer.shared().newDatabase();
          case "maria" -> MariaServer.shared().newDatabase();
          default -> TestDatabase.sqlite(folder.resolve("app.db"));
        };
    app.execute(statements);
    shell = Shell.serial(folder);
    shell.write("connections.yaml", app.connection("app"));
    shell.write(
        "copy.yaml",
        """
        id: copy
        sources: [{alias: s, file: s.csv, key: [id]}]
        key: [id]
        columns: all
        bound: [{connection: app, table: t}]
        """);
  }
}
