package dev.composite.connectors.jdbc;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.job.deliver.Difference;
import dev.composite.job.deliver.TargetReport;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How values arrive in the types of an app's columns. */
class ColumnTypesIT extends BoundTableRig {
  @Test
  void rowsAreUpdatedAsASetInTheirOwnTypesAndNoValueIsCutShort() throws Exception {
    use("postgres");
    app.execute(
        "CREATE TYPE mood AS ENUM ('calm', 'tense')",
        "CREATE DOMAIN code AS varchar(3)",
        "CREATE TABLE t (id text, v text, fixed char(3), short code, bits bit(3), m mood, doc"
            + " jsonb, list int[], statement text)",
        "CREATE FUNCTION tell() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN NEW.statement ="
            + " current_query(); RETURN NEW; END $$",
        "CREATE TRIGGER tell BEFORE UPDATE ON t FOR EACH ROW EXECUTE FUNCTION tell()");
    String rest = "\"bits\": \"101\", \"m\": \"tense\", \"doc\": \"[1]\", \"list\": \"{1,2}\"}\n";
    String row = "{\"id\": \"%s\", \"v\": \"%s\", \"fixed\": \"%s\", \"short\": \"%s\", " + rest;
    table.build(rows("1", "old", "2", "old", "3", "old", "4", "old"));
    table.build(
        row.formatted(1, "NULL", "abc", "abc")
            + row.formatted(2, "{a,\\\"b\\\\}", "abc", "abc")
            + row.formatted(3, "new", "abcd", "abc")
            + row.formatted(4, "new", "abc", "abcd"));

    assertThat(table.errors()).containsExactly("NOT_DELIVERED 2");
    assertThat(
            app.rows(
                "SELECT id, v, fixed, short, bits, m, doc -> 0, list[2], statement LIKE"
                    + " '%unnest%' FROM t ORDER BY id"))
        .containsExactly(
            "1|NULL|abc|abc|101|tense|1|2|t",
            "2|{a,\"b\\}|abc|abc|101|tense|1|2|t",
            "3|old|||||||",
            "4|old|||||||");
  }

  @Test
  void keysThatDifferOnlyInCaseOrATrailingSpaceStayApartInMaria() throws Exception {
    use("maria");
    table.define(app.connection("app").replace("jdbc:mariadb:", "jdbc:mysql:"), COPY);
    table.build(rows("a", "1", "A", "2", "a ", "3", "á", "4", "😀", "5"));

    assertThat(table.build(rows("a", "1", "a ", "33", "á", "4", "😀", "5"))).isEmpty();
    assertThat(app.rows(LIVE)).containsExactlyInAnyOrder("a|1", "a |33", "á|4", "😀|5");
    assertThat(app.rows("SELECT `key` FROM t_events")).containsExactly("[\"A\"]");
  }

  @ParameterizedTest
  @CsvSource({
    "postgres, bytea, 'encode(v, ''hex''), bit', 1|00ff10|1",
    "maria, varbinary(9), 'lower(hex(v)), bit + 0', 1|00ff10|1"
  })
  void bytesAndBitsArriveAsSuchAndTwoIsNotTrue(
      String server, String bytes, String cells, String row) throws Exception {
    use(server);
    app.execute("CREATE TABLE t (id text, v " + bytes + ", bit bit(1), flag boolean)");
    table.build(
        """
        {"id": "1", "v": "AP8Q", "bit": true}
        {"id": "2", "v": "no bytes"}
        {"id": "3", "flag": 2}
        """);

    String refusals = table.samples();

    assertThat(app.rows("SELECT id, " + cells + " FROM t WHERE id < '3'")).containsExactly(row);
    assertThat(refusals).contains("is not bytes in base64");
    if (server.equals("maria")) {
      assertThat(app.rows("SELECT flag + 0 FROM t WHERE id = '3'")).containsExactly("2");
    } else {
      assertThat(refusals).contains("is not true or false");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "postgres; numeric(9, 1); 1.25",
        "postgres; real; 16777217",
        "maria; decimal(9, 0); 1.5",
        "maria; double; 12345678901234567890123",
        "sqlite; numeric; 12345678901234567890123",
        "sqlite; number; 12345678901234567890123"
      })
  void aNumberThatWouldBeRoundedIsRefused(String server, String type, String number)
      throws Exception {
    use(server);
    app.execute("CREATE TABLE t (id text, v " + type + ")");
    table.build("id,v\n1,2.001\n2," + number + "\n");

    assertThat(table.samples()).contains("would be rounded");
    assertThat(app.rows("SELECT id FROM t")).containsExactly("1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "postgres; n numeric(9, 2), f real, at timestamp(0), flag boolean, b bytea, c char(5), u"
            + " uuid, doc jsonb, clock time",
        "maria; n decimal(9, 2), f float, at timestamp(0) NULL, flag bit(1), b binary(5), c"
            + " char(5), u uuid, doc json, clock time",
        "sqlite; n numeric, f real, at timestamp, flag boolean, b blob, c text, u text, doc text,"
            + " clock time"
      })
  void verifyFindsEditsInAnyTypeAndNothingElse(String server, String columns) throws Exception {
    use(server);
    app.execute("CREATE TABLE t (id integer, v text, mine text, " + columns + ")");
    String rest =
        ",1.23456,0.123456789012345678,2026-10-25T01:30:00.7Z,yes,AP8Q,ab,"
            + "A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11,\"[1,2]\",12:00\n";
    String rows =
        "id,v,n,f,at,flag,b,c,u,doc,clock\n5,,,,,,,,,,\n"
            + Stream.of("1,a", "2,a", "3,a", "4,a").map(row -> row + rest).collect(joining());
    assertThat(table.build(rows)).isEmpty();
    app.execute("UPDATE t SET mine = 'kept'");
    assertThat(table.verify().state()).isEqualTo(TargetReport.State.EQUAL);

    app.execute(
        "UPDATE t SET v = 'A', n = 1.24, f = 0.13, at = '2026-10-25 05:30:00', flag = NULL, b ="
            + " NULL, c = 'AB', u = NULL, doc = '[2]', clock = '12:01:00' WHERE id = 1",
        "UPDATE t SET _key = 'stray' WHERE id = 2",
        "UPDATE t SET v = 'a ' WHERE id = 3");
    TargetReport.DifferenceCounts found = table.verify().counts();
    assertThat(List.of(found.missing(), found.extra(), found.changed()))
        .containsExactly(1L, 1L, 2L);
    assertThat(found.samples())
        .map(Difference::columns)
        .contains(List.of("v", "n", "f", "at", "flag", "b", "c", "u", "doc", "clock"));

    table.mend();
    assertThat(app.rows("SELECT id, v, mine FROM t WHERE _removed_at IS NULL ORDER BY id"))
        .containsExactly("1|a|kept", "2|a|", "3|a|kept", "4|a|kept", "5||kept");
    assertThat(table.verify().state()).isEqualTo(TargetReport.State.EQUAL);
  }
}
