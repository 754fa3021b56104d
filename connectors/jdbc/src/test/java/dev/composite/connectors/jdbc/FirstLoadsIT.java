package dev.composite.connectors.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How an empty table is filled. */
class FirstLoadsIT extends BoundTableRig {
  @Test
  void aFirstLoadIsStreamedAndItsTextStaysText() throws Exception {
    use("postgres");
    app.execute(
        "CREATE TABLE t (id text, v text, statement text DEFAULT left(current_query(), 4))");
    table.build(rows("1", "a,\\\"b\\\"", "2", "x\\n\\\\.\\r\\ny", "3", "\\\\N", "4", ""));
    assertThat(app.rows("SELECT id, coalesce(v, 'null'), statement FROM t ORDER BY id"))
        .containsExactly("1|a,\"b\"|COPY", "2|x\n\\.\r\ny|COPY", "3|\\N|COPY", "4|null|COPY");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ALTER TABLE t ADD CHECK (id <> '7500')",
        "CREATE RULE skip AS ON INSERT TO t WHERE NEW.id = '7500' DO INSTEAD NOTHING"
      })
  void aLargeFirstLoadLacksOnlyTheRowThatTheAppTurnsAway(String guard) throws Exception {
    use("postgres");
    app.execute("CREATE TABLE t (id text, v text)", guard);
    table.build(numbered(1_000, 9_000, id -> "x".repeat(600)));
    assertThat(app.rows("SELECT count(*), count(*) FILTER (WHERE id = '7500') FROM t"))
        .containsExactly("8999|0");
  }

  @Test
  void aTriggerThatRaisesLongNoticesDoesNotBlockALoad() throws Exception {
    use("postgres");
    app.execute(
        "CREATE TABLE t (id text, v text, notices text DEFAULT"
            + " current_setting('client_min_messages'))",
        "CREATE FUNCTION tell() RETURNS trigger LANGUAGE plpgsql"
            + " AS $$ BEGIN RAISE NOTICE '%', NEW; RETURN NEW; END $$",
        "CREATE TRIGGER tell BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION tell()");
    table.build(numbered(0, 1_000, id -> "x".repeat(32_000)));
    assertThat(app.rows("SELECT notices, count(*) FROM t GROUP BY notices"))
        .containsExactly("error|1000");
  }
}
