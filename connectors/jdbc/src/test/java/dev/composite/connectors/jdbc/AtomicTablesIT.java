package dev.composite.connectors.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Bound tables take each window in one transaction. These windows have several pages. */
class AtomicTablesIT extends BoundTableRig {
  @Test
  void aLoadAWindowAndARebuildAreEachOneTransaction() throws Exception {
    use("postgres");
    app.execute(
        "CREATE TABLE known (v text PRIMARY KEY)",
        "INSERT INTO known VALUES ('a'), ('b'), ('c')",
        "CREATE TABLE t (id integer, v text REFERENCES known DEFERRABLE INITIALLY DEFERRED, tx"
            + " bigint)",
        "CREATE FUNCTION stamp() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN NEW.tx ="
            + " txid_current(); RETURN NEW; END $$",
        "CREATE TRIGGER stamp BEFORE INSERT OR UPDATE ON t FOR EACH ROW EXECUTE FUNCTION stamp()");
    String transactions = "SELECT count(*) FROM t GROUP BY tx ORDER BY 1";
    table.run(many(0, "a"));
    assertThat(app.rows(VALUES)).containsExactly("a|2500");
    assertThat(app.rows(transactions)).containsExactly("2500");

    table.deliver(many(100, "b") + "9999,unknown\n");
    assertThat(app.rows(VALUES)).containsExactly("b|2500");
    assertThat(app.rows(transactions)).containsExactly("2600");
    assertThat(table.errors()).containsExactly("NOT_DELIVERED 1");

    table.build(many(0, "c"));
    assertThat(app.rows(VALUES)).containsExactly("c|2500");
    assertThat(app.rows(transactions)).containsExactly("2600");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "DEFERRABLE INITIALLY DEFERRED"})
  void aRowMayReferToOneOfALaterPage(String timing) throws Exception {
    use("postgres");
    app.execute(
        "CREATE TABLE t (id text UNIQUE, v text REFERENCES t (id) %s, tx bigint DEFAULT txid_current())"
            .formatted(timing));

    table.build(many(1, "") + "0,999\n");

    assertThat(app.rows("SELECT count(*) FROM t GROUP BY tx")).containsExactly("2501");
  }

  @Test
  void aRefusalThatEndsTheTransactionLeavesNoPartOfTheWindow() throws Exception {
    use("sqlite");
    app.execute(
        "CREATE TABLE t (id integer, v text)",
        "CREATE TRIGGER strict_v BEFORE INSERT ON t WHEN NEW.v IS NULL BEGIN SELECT RAISE(ROLLBACK,"
            + " 'no'); END");
    table.build(many(0, "a"));

    table.failToBuild(many(0, "b") + "5000,\n");

    assertThat(app.rows(VALUES)).containsExactly("a|2500");
  }
}
