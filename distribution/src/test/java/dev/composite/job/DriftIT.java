package dev.composite.job;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.table.Status;
import dev.composite.config.value.Value;
import dev.composite.store.activity.Activity;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Sources that change shape. */
class DriftIT {
  private static final String TOTALS =
      "key: [customer]\n"
          + "columns: [{name: customer, from: o.customer}, {name: total, rollup: sum, from:"
          + " o.amount}]";

  @TempDir private Path folder;
  private TestTable table;

  @BeforeEach
  void open() {
    table = new TestTable(folder).tuned(TestTable.CRAMPED, 1);
  }

  @AfterEach
  void close() throws ExecutionException {
    table.close();
  }

  @Test
  void aRunningJobKeepsItsRowsWhileAFieldInUseIsLost() throws Exception {
    table.define(
        "sources: [{alias: o, file: o.csv, every: 30ms, rename: {Sum: amount}, where: 'o.status <>"
            + " \"cancelled\"'}]\n"
            + TOTALS);
    table.write("o.csv", "customer,status,Sum,unused\na,paid,123,x\na,cancelled,50,x\n");
    try (Probe probe = new Probe()) {
      table.run(probe);
      awaitRows("a,123");

      table.write("o.csv", "customer,state,Sum\na,paid,123\na,cancelled,50\n");
      awaitEntry("o.csv has lost the field `status`", "add `rename: {state: status}`");
      table.write("o.csv", "customer,status,Net,Tax\na,paid,1,2\n");
      awaitEntry("o.csv has lost the field `Sum`", "add `rename: {Net: amount}`");
      assertThat(table.activity().status()).isEqualTo(Status.FAILED);
      assertThat(rows()).containsExactly("a,123");

      table.write("o.csv", "customer,status,Sum\na,paid,124\n");
      awaitRows("a,124");
      assertThat(table.activity().entries()).isEmpty();
    }
  }

  @Test
  void aTableReadByChangesKeepsNoRowFromWhileTheFieldWasLost() throws Exception {
    table.write("connections.yaml", "app: {jdbc: 'jdbc:sqlite:app.db'}");
    table.define(
        "sources: [{alias: o, connection: app, table: orders, key: [id], read: changes, updatedAt:"
            + " turn, lookback: 1s}]\n"
            + TOTALS);
    sql(
        "CREATE TABLE orders (id INT, customer TEXT, amount INT, turn INT)",
        "INSERT INTO orders VALUES (1, 'a', 5, 1)");
    table.build();

    sql(
        "ALTER TABLE orders RENAME amount TO net",
        "INSERT INTO orders VALUES (2, 'a', 7, 200), (3, 'a', 1, 900)");
    assertThat(table.build().status()).isEqualTo(Status.FAILED);
    assertThat(rows()).containsExactly("a,5");

    sql("ALTER TABLE orders RENAME net TO amount");
    assertThat(table.build().entries()).isEmpty();
    assertThat(rows()).containsExactly("a,13");
  }

  @Test
  void aTableReadByChangesIsReadAgainWhenItsColumnsChange() throws Exception {
    table.write("connections.yaml", "app: {jdbc: 'jdbc:sqlite:app.db'}");
    String definition =
        "sources: [{alias: o, connection: app, table: orders, key: [id], read: changes, updatedAt:"
            + " turn, lookback: 1s}]\n"
            + TOTALS;
    table.define(definition);
    sql(
        "CREATE TABLE orders (id INT, customer TEXT, amount INT, turn INT)",
        "INSERT INTO orders VALUES (1, 'a', 10, 1), (2, 'a', 20, 200), (3, 'a', 40, 900)");
    table.build();

    sql("ALTER TABLE orders RENAME amount TO net", "DELETE FROM orders WHERE id = 1");
    table.define(definition.replace("o.amount", "o.net"));

    assertThat(table.build().entries())
        .singleElement()
        .extracting(Activity.Entry::message)
        .asString()
        .contains("`o` has no field `net` in the kept row 1", "--fresh");
    assertThat(rows()).containsExactly("a,60");
  }

  @ParameterizedTest
  @CsvSource({
    "45000.5, 45100.5, 73050",
    "2460000.5, 2460100.5, 2488069.5",
    "20230101, 20230601, 20991231",
    "20230101120000, 20230601120000, 20991231000000"
  })
  void aFutureDateThatIsANumberHidesNoChange(String first, String later, String future)
      throws Exception {
    table.write("connections.yaml", "app: {jdbc: 'jdbc:sqlite:app.db'}");
    table.define(
        "sources: [{alias: o, connection: app, table: orders, key: [id], read: changes, updatedAt:"
            + " day, lookback: 1s}]\n"
            + TOTALS);
    sql(
        "CREATE TABLE orders (id INT, customer TEXT, amount INT, day NUMERIC)",
        "INSERT INTO orders VALUES (1, 'a', 1, %s), (2, 'a', 2, %s)".formatted(first, future));
    table.build();

    sql("INSERT INTO orders VALUES (3, 'a', 4, %s)".formatted(later));
    table.build();

    assertThat(rows()).containsExactly("a,7");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Rate limit exceeded, try later\n", "Bad gateway\nTry again\n"})
  void anErrorReplyIsNoTableOfOtherColumns(String reply) throws Exception {
    table.define("sources: [{alias: o, file: o.csv}]\ncolumns: all");
    table.write("o.csv", "customer,amount\na,10\n");
    table.build();

    table.write("o.csv", reply);

    assertThat(table.build().status()).isEqualTo(Status.FAILED);
    assertThat(rows()).containsExactly("a,10");
  }

  @Test
  void aJsonFileOfAGlobThatLacksAFieldIsANote() throws Exception {
    table.define("sources: [{alias: o, file: 'm-*.jsonl'}]\n" + TOTALS);
    table.write("m-1.jsonl", "{\"customer\": \"a\", \"amount\": 1}\n{\"customer\": \"a\"}");
    table.write("m-2.jsonl", "{\"customer\": \"a\", \"net\": 2}");

    assertThat(table.build().entries())
        .singleElement()
        .extracting(Activity.Entry::message)
        .asString()
        .contains("`o` has no field `amount` in m-2.jsonl");
  }

  @Test
  void aBatchWithDecimalCommasSaysSo() throws Exception {
    table.define("sources: [{alias: o, file: o.csv, key: [customer], read: changes}]\n" + TOTALS);
    table.write("o.csv", "customer;amount;rate\na;1.500;0,5\n");

    assertThat(table.build().assumptions())
        .containsExactly("o.csv: semicolons, the decimal comma of other columns in `amount`.");
  }

  @Test
  void aGlobNotesTheFilesThatLackAFieldUntilAllDo() throws Exception {
    table.define("sources: [{alias: o, file: 'm-*.csv', every: 30ms}]\n" + TOTALS);
    table.write("m-1.csv", "customer,amount\na,10\n");
    table.write("m-2.csv", "customer,amounts\na,20\n");
    try (Probe probe = new Probe()) {
      table.run(probe);
      awaitEntry("`o` has no field `amount` in m-2.csv", "Did you mean `amounts`?");
      assertThat(rows()).containsExactly("a,10");

      table.delete("m-1.csv");
      table.await("it fails", () -> table.activity().status() == Status.FAILED);
      assertThat(rows()).containsExactly("a,10");

      table.write("m-2.csv", "customer,amount\na,20\n");
      awaitRows("a,20");
      assertThat(table.activity().entries()).isEmpty();
    }
  }

  @Test
  void anOptionalFieldComesAndGoesWithoutAWord() throws Exception {
    table.define(
        """
        sources: [{alias: o, file: o.csv, every: 30ms, optional: [note], types: {note: text}}]
        columns: [{name: amount, from: o.amount}, {name: note, from: o.note}]
        """);
    table.write("o.csv", "amount\n1\n");
    try (Probe probe = new Probe()) {
      table.run(probe);
      awaitRows("1,");
      table.write("o.csv", "amount,note\n1,x\n");
      awaitRows("1,x");
      table.write("o.csv", "amount\n2\n");
      awaitRows("2,");
      assertThat(table.activity().entries()).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "file: o.csv",
        "file: 'o*.csv', key: [id], read: changes",
        "connection: app, table: orders, key: [id], read: changes, updatedAt: id"
      })
  void aFieldThatIsMisspeltInAnEditKeepsTheLastGoodRows(String source) throws Exception {
    String definition = "sources: [{alias: o, " + source + "}]\n" + TOTALS;
    table.write("connections.yaml", "app: {jdbc: 'jdbc:sqlite:app.db'}");
    table.write("o.csv", "id,customer,amount\n1,a,5\n");
    sql("CREATE TABLE orders AS SELECT 1 AS id, 'a' AS customer, 5 AS amount");
    table.define(definition);
    table.build();

    table.define(definition.replace("o.amount", "o.amont"));

    assertThat(table.build().entries())
        .singleElement()
        .extracting(Activity.Entry::message)
        .asString()
        .contains("has no field `amont`", "Did you mean `amount`?");
    assertThat(rows()).containsExactly("a,5");
  }

  @Test
  void aFirstBatchOfChangesThatLacksAFieldIsNotKept() throws Exception {
    table.define("sources: [{alias: o, file: 'day-*.csv', key: [id], read: changes}]\n" + TOTALS);
    table.write("day-1.csv", "id,customer,net\n1,b,10\n");
    assertThat(table.build().status()).isEqualTo(Status.FAILED);

    table.delete("day-1.csv");
    table.write("day-2.csv", "id,customer,amount\n2,a,20\n");

    assertThat(table.build().entries()).isEmpty();
    assertThat(rows()).containsExactly("a,20");
  }

  @Test
  void aBatchOfChangesThatLacksAFieldIsANoteUntilItIsMended() throws Exception {
    table.define(
        "sources: [{alias: o, file: 'day-*.csv', key: [id], read: changes, every: 30ms}]\n"
            + TOTALS);
    table.write("day-1.csv", "id,customer,amount\n1,a,10\n");
    table.write("day-2.csv", "id,customer,net\n2,a,20\n");
    table.build();
    table.delete("day-1.csv");
    try (Probe probe = new Probe()) {
      table.run(probe);
      table.await("it has loaded", () -> !table.activity().loading());
      awaitEntry("`o` has no field `amount` in day-2.csv");

      table.write("day-2.csv", "id,customer,amount\n2,a,20\n");
      awaitRows("a,30");
      assertThat(table.activity().entries()).isEmpty();
    }
  }

  private void sql(String... statements) throws SQLException {
    try (Connection connection =
            DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("app.db"));
        Statement statement = connection.createStatement()) {
      for (String text : statements) {
        statement.execute(text);
      }
    }
  }

  private void awaitRows(String... rows) throws Exception {
    table.await("the rows are " + List.of(rows), () -> rows().equals(List.of(rows)));
  }

  private void awaitEntry(String... parts) throws Exception {
    table.await(
        "an entry says " + List.of(parts),
        () ->
            table.activity().entries().stream()
                .anyMatch(entry -> Stream.of(parts).allMatch(entry.message()::contains)));
  }

  private List<String> rows() {
    return table.rows().stream()
        .map(row -> row.values().stream().map(Value::text).collect(joining(",")))
        .toList();
  }
}
