package dev.composite.job;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.table.Status;
import dev.composite.config.value.Value;
import dev.composite.operators.runtime.Tuning;
import dev.composite.servers.TestDatabase;
import dev.composite.store.reviews.Review;
import dev.composite.store.rows.PublishedRows;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Jobs that an earlier release left running go on, though their sources have lost all that they had
 * read. Release a7b4d55 wrote format 5, in which timestamps sorted as text. Release 6db62f7 wrote
 * format 6, in which {@code notify} was part of the fingerprint. Release 94f973f wrote format 8,
 * the last whose gate had state. In format 9, every joined row had its identity. Each was saved
 * with two subtasks, and is resumed with more and with fewer. {@code -Dtest='UpgradedJobsIT#write*'
 * -Dfixtures.write=format-N} adds a format's fixtures.
 */
class UpgradedJobsIT {
  private static final Path FIXTURES = Path.of("src/test/fixtures");

  /** Its groups lie in the join's state. */
  private static final String VISITS =
      """
      sources:
        - {alias: customers, file: 'customers-*.csv', key: [id], read: changes, every: 50ms}
        - {alias: visits, connection: bus, topic: TOPIC, format: debezium, key: [id], every: 50ms}
      join: {match: [{fields: [customers.code, visits.code]}]}
      key: [code]
      columns:
        - {name: code, from: customers.code}
        - {name: customer, from: customers.id}
        - {name: customers, rollup: count, from: customers}
        - {name: first, from: visits.at}
        - {name: last, rollup: max, from: visits.at}
      gate: {fanoutHaltThreshold: 2, fanoutBurstRows: 3}
      """;

  /** Its groups lie in the projection's. */
  private static final String READINGS =
      """
      timezone: Europe/Oslo
      sources:
        - {alias: live, connection: bus, topic: TOPIC, key: [id], updatedAt: at, every: 50ms}
        - alias: manual
          connection: app
          table: readings
          read: changes
          key: [id]
          updatedAt: at
          every: 50ms
      union: {}
      key: [sensor]
      columns:
        - {name: sensor, from: sensor}
        - {name: latest, from: id}
        - {name: times, rollup: concat, from: at}
      """;

  /** It has a bound table, and tells a webhook of its reviews. */
  private static final String ORDERS =
      """
      sources: [{alias: orders, connection: bus, topic: TOPIC, key: [id], every: 50ms}]
      key: [id]
      columns: [{name: id, from: orders.id}, {name: amount, from: orders.amount}]
      bound: [{connection: copy, table: orders}]
      notify: [{connection: chat, when: [review]}]
      """;

  /**
   * Format 6 had other weeks, rounded each fee up by one, and took the travel once for each line.
   */
  private static final String WEEKS =
      """
      sources:
        - alias: jobs
          connection: bus
          topic: TOPIC
          key: [id]
          every: 50ms
          unnest: lines
          compute: {fee: CEILING(jobs.lines / 60 * 90)}
      key: [week]
      columns:
        - {name: week, formula: 'TEXT(jobs.day, "YYYY-ww")'}
        - {name: travel, rollup: sum, from: jobs.travel}
        - {name: hours, rollup: sum, formula: jobs.lines / 60}
        - {name: fees, rollup: sum, from: jobs.fee}
      top: {rows: 5, by: [travel desc]}
      """;

  @TempDir private Path folder;

  @ParameterizedTest
  @CsvSource({
    "format-5, 3",
    "format-6, 1",
    "format-8, 1",
    "format-9, 1",
    "format-10, 1",
    "format-11, 1"
  })
  void aJoinStaysHeldUntilItsReviewIsApprovedAndThenRetractsWhatItHad(
      String format, int parallelism) throws Exception {
    TopicFixture visits = visits(format);
    try (Probe probe = new Probe();
        TestTable table = visits.restore(folder).tuned(Tuning.DEFAULT, parallelism)) {
      List<PublishedRows.PublishedRow> published = table.rows();
      table.write("customers-3.csv", "id,code\n");
      resume(table, probe);
      assertThat(table.activity().status()).isEqualTo(Status.PENDING_FANOUT_REVIEW);
      assertThat(table.rows()).isEqualTo(published);

      assertThat(table.decide(Review.Ruling.APPROVED).number()).isEqualTo(1);
      String b = "b 2 1 2026-03-02T08:00:00Z 2026-03-02T09:00:00Z";
      awaitRows(table, "a 1 2 2026-03-01T10:00:00+02:00 2026-03-01T09:30:00.500Z", b);
      assertThat(table.rows().get(1)).as("with its version").isEqualTo(published.get(1));

      visits.send("{\"id\": 1}", null);
      visits.send("{\"id\": 3}", null);
      awaitRows(table, "a 1 2 2026-03-01T03:45:00-05:00 2026-03-01T09:30:00Z", b);

      table.write("customers-4.csv", "id,code\n1,c\n3,c\n");
      awaitRows(table, b, "c 1 2  ");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "format-5, 1",
    "format-6, 3",
    "format-8, 1",
    "format-9, 1",
    "format-10, 1",
    "format-11, 1"
  })
  void aUnionCorrectsItsOrderAtOnceAndThenRetractsWhatItHad(String format, int parallelism)
      throws Exception {
    TopicFixture readings = readings(format);
    try (Probe probe = new Probe();
        TestTable table = readings.restore(folder).tuned(Tuning.DEFAULT, parallelism)) {
      List<PublishedRows.PublishedRow> published = table.rows();
      addReading(folder, "'m2', 'y', '2026-03-02T09:00:00Z'");
      resume(table, probe);
      String y = "y m2 2026-03-02T08:00:00Z, 2026-03-02T09:00:00Z";
      awaitRows(table, "x m1 2026-03-01T10:00:00+02:00, 2026-03-01 09:15, 2026-03-01T08:30:00Z", y);
      assertThat(table.rows().get(1)).as("with its version").isEqualTo(published.get(1));

      readings.send("r1", null);
      addReading(folder, "'m1', 'z', '2026-03-03T00:00:00Z'");
      awaitRows(table, "x r2 2026-03-01 09:15", y, "z m1 2026-03-03T00:00:00Z");
    }
  }

  @ParameterizedTest
  @CsvSource({"format-6, 1", "format-8, 3", "format-9, 1", "format-10, 1", "format-11, 1"})
  void aTableWithNoticesResumesAndSendsNoRowAgain(String format, int parallelism) throws Exception {
    TopicFixture orders = orders(format);
    try (Probe probe = new Probe();
        TestTable table = orders.restore(folder).tuned(Tuning.DEFAULT, parallelism)) {
      List<PublishedRows.PublishedRow> published = table.rows();
      TestDatabase copy = TestDatabase.sqlite(folder.resolve(TopicFixture.BOUND));
      copy.execute(
          "CREATE TABLE written (id)",
          "CREATE TRIGGER watch AFTER UPDATE ON orders BEGIN INSERT INTO written VALUES (new.id);"
              + " END");
      resume(table, probe);
      orders.send("o1", "{\"id\": \"o1\", \"amount\": 3}");
      awaitRows(table, "o1 3", "o2 2");
      table.stop();

      orders.define(table, ORDERS.replace("[review]", "[review, errors]"));
      resume(table, probe);
      assertThat(rows(table)).containsExactly("o1 3", "o2 2");
      table.await("it is delivered", () -> !copy.rows("SELECT id FROM written").isEmpty());
      assertThat(copy.rows("SELECT id FROM written")).containsExactly("o1");
      assertThat(table.rows().get(1)).as("with its version").isEqualTo(published.get(1));
    }
  }

  @Test
  void valuesThatWereWrongAreCorrectedAndThenRetractedAsTheyNowAre() throws Exception {
    TopicFixture weeks = weeks("format-6");
    try (Probe probe = new Probe();
        TestTable table = weeks.restoreWithItsMessages(folder)) {
      assertThat(rows(table))
          .hasSize(2)
          .first()
          .asString()
          .startsWith("2025-01 15 ")
          .endsWith(" 183");
      resume(table, probe);
      awaitRows(table, "2026-01 12 3 270");
      assertThat(table.activity().entries()).isEmpty();

      table.stop();
      weeks.send("j1", null);
      resume(table, probe);
      awaitRows(table, "2026-01 7 1 90");
    }
  }

  @ParameterizedTest
  @CsvSource({"format-8", "format-9", "format-10", "format-11"})
  void aRankingResumesAndRetractsWhatItHad(String format) throws Exception {
    TopicFixture weeks = weeks(format);
    try (Probe probe = new Probe();
        TestTable table = weeks.restore(folder)) {
      resume(table, probe);
      assertThat(rows(table)).containsExactly("2026-01 12 3 270");

      weeks.send("j1", null);
      awaitRows(table, "2026-01 7 1 90");
    }
  }

  @Test
  @EnabledIfSystemProperty(named = "fixtures.write", matches = ".+")
  void writeFixtures() throws Exception {
    String format = System.getProperty("fixtures.write");
    weeks(format)
        .write(
            (table, probe, workspace) -> {
              table.run(probe);
              table.await("it is published", () -> table.activity().rows() > 0);
            });
    visits(format)
        .write(
            (table, probe, workspace) -> {
              table.write("customers-1.csv", "id,code\n1,a\n2,b\n");
              table.run(probe);
              table.await("it is published", () -> table.activity().rows() == 2);
              table.write("customers-2.csv", "id,code\n3,a\n");
              table.await("it is held", () -> table.activity().status().isHeld());
            });
    readings(format)
        .write(
            (table, probe, workspace) -> {
              addReading(workspace, "'m1', 'x', '2026-03-01T08:30:00Z'");
              addReading(workspace, "'m2', 'y', '2026-03-02T09:00:00Z'");
              table.run(probe);
              table.await("it is published", () -> table.activity().rows() == 2);
            });
    orders(format)
        .write(
            (table, probe, workspace) -> {
              table.run(probe);
              table.await(
                  "it is delivered",
                  () -> table.activity().rows() == 2 && !table.activity().loading());
            });
  }

  private static TopicFixture orders(String format) {
    String order = "{\"id\": \"%s\", \"amount\": %s}";
    return new TopicFixture(FIXTURES.resolve(format + "-orders"), ORDERS)
        .having("o1", order.formatted("o1", 1))
        .having("o2", order.formatted("o2", 2));
  }

  private static TopicFixture weeks(String format) {
    String job = "{\"id\": \"%s\", \"day\": \"%s\", \"travel\": %s, \"lines\": [%s]}";
    return new TopicFixture(FIXTURES.resolve(format + "-weeks"), WEEKS)
        .having("j1", job.formatted("j1", "2025-12-30", 5, "40, 40, 40"))
        .having("j2", job.formatted("j2", "2026-01-02", 7, "20, 20, 20"));
  }

  private static TopicFixture visits(String format) {
    TopicFixture fixture = new TopicFixture(FIXTURES.resolve(format + "-visits"), VISITS);
    List<String> visits =
        List.of(
            "a 2026-03-01T10:00:00+02:00",
            "a 2026-03-01T09:30:00Z",
            "a 2026-03-01T09:30:00.500Z",
            "a 2026-03-01T03:45:00-05:00",
            "a 2026-03-01T09:00:00Z",
            "b 2026-03-02T08:00:00Z",
            "b 2026-03-02T09:00:00Z");
    for (int id = 1; id <= visits.size(); id++) {
      String[] visit = visits.get(id - 1).split(" ", 2);
      fixture.having(
          "{\"id\": %d}".formatted(id),
          "{\"op\": \"c\", \"after\": {\"id\": %d, \"code\": \"%s\", \"at\": \"%s\"}}"
              .formatted(id, visit[0], visit[1]));
    }
    return fixture;
  }

  private static TopicFixture readings(String format) {
    String reading = "{\"id\": \"%s\", \"sensor\": \"%s\", \"at\": \"%s\"}";
    return new TopicFixture(FIXTURES.resolve(format + "-readings"), READINGS)
        .having("r1", reading.formatted("r1", "x", "2026-03-01T10:00:00+02:00"))
        .having("r2", reading.formatted("r2", "x", "2026-03-01 09:15"))
        .having("r3", reading.formatted("r3", "y", "2026-03-02T08:00:00Z"))
        .having("r4", reading.formatted("r4", "y", "2026-03-02T10:00:00Z"))
        .having("r4", null);
  }

  private static void addReading(Path workspace, String values) throws SQLException {
    try (Connection app =
            DriverManager.getConnection("jdbc:sqlite:" + workspace.resolve("app.db"));
        Statement sql = app.createStatement()) {
      sql.execute(
          "CREATE TABLE IF NOT EXISTS readings (id TEXT PRIMARY KEY, sensor TEXT, at TEXT)");
      sql.execute("REPLACE INTO readings VALUES (" + values + ")");
    }
  }

  private static void resume(TestTable table, Probe probe) throws Exception {
    assertThat(table.run(probe)).as("it resumes from the checkpoint").isTrue();
    table.await("it has looked at every source", () -> !table.activity().loading());
  }

  private static void awaitRows(TestTable table, String... expected) throws Exception {
    table.await("the rows are " + List.of(expected), () -> rows(table).equals(List.of(expected)));
  }

  private static List<String> rows(TestTable table) {
    return table.rows().stream()
        .map(row -> row.values().stream().map(Value::text).collect(joining(" ")))
        .toList();
  }
}
