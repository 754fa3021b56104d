package dev.composite.connectors.jdbc;

import static dev.composite.connectors.jdbc.TestConnections.newDatabase;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.composite.config.definition.Settings;
import dev.composite.config.plan.Origin;
import dev.composite.config.value.FieldNames;
import dev.composite.config.value.FieldType;
import dev.composite.config.value.Value;
import dev.composite.job.failure.Redaction;
import dev.composite.servers.TestDatabase;
import dev.composite.spi.ConnectorException;
import dev.composite.spi.RawRecord;
import dev.composite.spi.RecordSink;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TableRecordsIT {
  private static final Instant NOW = Instant.parse("2026-12-01T12:00:00Z");

  private TestDatabase erp;
  private ZoneId zone = ZoneId.of("Europe/Berlin");

  /** The first rows are read, and then the last is stamped. 1796126400 is the present. */
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          postgres; timestamp;   Europe/Berlin;    2026-10-25 02:50;                2026-10-25 02:10
          postgres; timestamp;   Europe/Berlin;    2026-10-25 03:00:30;             2026-10-25 02:59:45
          maria;    datetime;    America/New_York; 2026-11-01 01:50;                2026-11-01 01:10
          postgres; timestamp;   Europe/Berlin;    2026-03-29 02:30;                2026-03-29 03:10
          postgres; timestamptz; UTC;              2026-01-01 00:00Z,2099-01-01 00:00Z,infinity; 2026-01-02 00:00Z
          postgres; date;        Europe/Berlin;    2026-12-01,2099-01-01;           2026-12-01
          maria;    date;        Europe/Berlin;    2026-12-01;                      2026-11-30
          postgres; bigint;      UTC;              1796126000,4102444800;           1796126401
          maria;    bigint;      UTC;              1796126000,253402300799;         1796126001
          postgres; bigint;      UTC;              1796126000000,4102444800000;     1796126000001
          postgres; bigint;      UTC;              1796126000,1796126000000;        1796126001
          postgres; bigint;      UTC;              4102444800;                      1796126401
          postgres; bigint;      UTC;              100,4102444800;                  101
          postgres; bigint;      UTC;              5000000000;                      5000000001
          """)
  void noRowHidesALaterChange(String server, String type, String zoneId, String first, String later)
      throws Exception {
    erp = newDatabase(server);
    zone = ZoneId.of(zoneId);
    erp.execute("CREATE TABLE t (v text, at " + type + ")");
    for (String stamp : first.split(",", -1)) {
      erp.execute("INSERT INTO t VALUES ('first', '" + stamp + "')");
    }
    TableCursor cursor = cursor("");
    readAfter(cursor);
    erp.execute("INSERT INTO t VALUES ('later', '" + later + "')");

    assertThat(readAfter(cursor(cursor.save()))).anyMatch(row -> row.startsWith("later"));
  }

  @ParameterizedTest
  @CsvSource({
    "1000, 2000, false",
    "5000000000, 5000001000, false",
    "20261101000000, 20261201000000, false",
    "1796120000000, 1796126000000, true"
  })
  void aNumberIsInTheFutureOnlyAmongTimes(long older, long newer, boolean areTimes)
      throws Exception {
    erp = newDatabase("postgres");
    erp.execute(
        "CREATE TABLE t (at bigint)", "INSERT INTO t VALUES (" + older + "), (" + newer + ")");
    TableCursor first = cursor("");
    readAfter(first);
    TableCursor second = cursor(first.save());

    assertThat(readAfter(second)).containsExactly(String.valueOf(newer));
    assertThat(second.timeInTheFuture(stamped(newer))).isEmpty();
    assertThat(second.timeInTheFuture(stamped(4102444800000L)).isPresent()).isEqualTo(areTimes);
  }

  @ParameterizedTest
  @CsvSource({"postgres, Asia/Tokyo", "postgres, +09:00", "maria, Asia/Tokyo"})
  void aQueryRunsInTheDefinitionsZone(String server, String zoneId) throws Exception {
    erp = newDatabase(server);
    zone = ZoneId.of(zoneId);
    if (server.equals("postgres")) {
      erp.execute("CREATE TABLE t AS SELECT timestamptz '2026-01-31 20:00Z' AS at");
    } else {
      erp.execute(
          "SET time_zone = '+00:00'",
          "CREATE TABLE t (at timestamp)",
          "INSERT INTO t VALUES ('2026-01-31 20:00')");
    }

    assertThat(read("", "SELECT CAST(at AS date), at FROM t"))
        .containsExactly("2026-02-01|2026-01-31T20:00:00Z");
  }

  @Test
  void aQuerysZoneSpoilsNoDistantTime() throws Exception {
    erp = newDatabase("postgres");

    assertThat(
            read(
                "",
                "SELECT CAST(at AS timestamptz) FROM unnest(ARRAY['1800-01-01 00:00Z',"
                    + " '9999-12-31 23:59:59Z', 'infinity']) AS at"))
        .containsExactly("1800-01-01T00:00:00Z", "9999-12-31T23:59:59Z", "infinity");
  }

  @Test
  void aQueryCannotLeaveItsReadOnlyTransaction() throws Exception {
    erp = newDatabase("postgres");
    erp.execute("CREATE TABLE t AS SELECT 1 AS id");

    assertThatThrownBy(() -> read("", "COMMIT; DELETE FROM t"))
        .isInstanceOfSatisfying(
            ConnectorException.class,
            refused ->
                assertThat(new Redaction(null).of(refused)).contains("more than one statement"));
    assertThat(read("", "SELECT id, ';' FROM t")).containsExactly("1|;");
  }

  @Test
  void mariasOddValuesAreReadAsTheyAre() throws Exception {
    erp = newDatabase("maria");
    erp.execute(
        "CREATE TABLE t (flag tinyint(1), day date, at datetime)",
        "INSERT INTO t VALUES (2, '2026-00-00', '2026-00-00 10:00'), (1, NULL, NULL)");

    assertThat(read("t", "")).containsExactly("2|2026-00-00|2026-00-00 10:00:00", "true||");
  }

  @Test
  void mariasBitsAreNumbersAndOneBitIsABoolean() throws Exception {
    erp = newDatabase("maria");
    erp.execute(
        "CREATE TABLE t (flag bit(1), mask bit(64), n int(5) zerofill)",
        "INSERT INTO t VALUES (1, 18446744073709551615, 42), (0, 0, 0), (NULL, 260, NULL)");

    assertThat(read("t", "")).containsExactly("true|18446744073709551615|42", "false|0|0", "|260|");
  }

  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aSampleOfAnEndlessTableEnds() throws Exception {
    erp = newDatabase("maria");

    assertThat(read("seq_1_to_1000000000000", "")).hasSize(Rows.MOST);
  }

  @ParameterizedTest
  @ValueSource(strings = {"postgres", "maria"})
  void aTableWithADotInItsNameIsReadAsListedAndAsWritten(String server) throws Exception {
    erp = newDatabase(server);
    erp.execute(
        "CREATE TABLE " + (server.equals("maria") ? "`a.b`" : "\"a.b\"") + " AS SELECT 7 AS id");

    assertThat(read(TableNames.of(TestConnections.to(erp)).get(0), "")).containsExactly("7");
    assertThat(read("a.b", "")).containsExactly("7");
  }

  private static RawRecord stamped(long at) {
    return new RawRecord(() -> "", new FieldNames(List.of("at")), List.of(Value.of(at)), null);
  }

  private List<String> read(String table, String query) {
    Rows rows = new Rows();
    origin(table, query).read(rows);
    return rows.lines;
  }

  private List<String> readAfter(TableCursor cursor) {
    Rows rows = new Rows();
    cursor.readOn(rows);
    return rows.lines;
  }

  private TableCursor cursor(String saved) {
    return new TableCursor(saved, origin("t", ""), NOW);
  }

  private DatabaseOrigin origin(String table, String query) {
    return new DatabaseOrigin(
        TestConnections.to(erp),
        table,
        query,
        "at",
        Duration.ofMinutes(1),
        List.of(),
        new Origin.Reading(
            true, false, null, false, false, Duration.ZERO, Settings.NONE, Set.of(), zone),
        false,
        null);
  }

  private static final class Rows implements RecordSink {
    static final int MOST = 10;

    final List<String> lines = new ArrayList<>();

    @Override
    public void header(String source, FieldNames fields, Map<String, FieldType> types) {}

    @Override
    public boolean record(RawRecord record) {
      lines.add(record.values().stream().map(Value::text).collect(joining("|")));
      return lines.size() < MOST;
    }
  }
}
