package dev.composite.job;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.table.Status;
import dev.composite.store.activity.Activity;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.ExecutionException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UnionCurrenciesIT {
  private static final String SUM =
      "key: [k]\ncolumns: [{name: k, from: k}, {name: n, rollup: sum, from: amount}]";
  private static final String RUNNING =
      "columns: [{name: amount, from: amount}, {name: n, over: sum, from: amount, by: [amount]}]";

  @TempDir private Path folder;
  private TestTable table;

  @BeforeEach
  void open() throws IOException {
    table = new TestTable(folder);
    table.write("us.csv", "k,amount\na,$10.00\n");
  }

  @AfterEach
  void close() throws ExecutionException {
    table.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        SUM,
        RUNNING,
        "columns: [{name: amount, from: amount}]\ntop: {rows: 1, by: [amount desc]}",
        "total: true\ncolumns: [{name: n, rollup: last, from: k, by: amount}]",
        "total: true\ncolumns: [{name: n, rollup: sum, formula: 'COALESCE(us.amount, eu.amount)'}]"
      })
  void dollarsAndEurosAreNeitherAddedUpNorCompared(String columns) throws Exception {
    define("", columns);
    table.write("eu.csv", "k,amount\na,€20.00\n");

    Activity activity = table.build();

    assertThat(activity.rows()).isZero();
    assertThat(activity.errors())
        .singleElement()
        .extracting(Activity.Entry::message)
        .asString()
        .contains("`us.amount` is in $", "`eu.amount` is in €", "`currencies` to `mixed`");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ", read: changes, key: [k]"})
  void aCurrencyThatFirstShowsLateCounts(String reading) throws Exception {
    define(reading, SUM);
    String plain = IntStream.range(0, 2_000).mapToObj(row -> row + ",1.00\n").collect(joining());
    table.write("eu.csv", "k,amount\n" + plain + "a,€20.00\n");

    assertThat(table.build().status()).isEqualTo(Status.FAILED);
    assertThat(table.build().status()).as("when it is built again").isEqualTo(Status.FAILED);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"USD 20.00|''", "20.00|''", "€20.00|, currencies: mixed"})
  void oneCurrencyOrNoneOrAMixThatIsAllowedIsAddedUp(String amount, String property)
      throws Exception {
    define(property, SUM);
    table.write("eu.csv", "k,amount\na," + amount + "\n");

    assertThat(table.build().status()).isEqualTo(Status.UP_TO_DATE);
    assertThat(total()).isEqualTo("30");
  }

  @ParameterizedTest
  @ValueSource(strings = {", types: {AMOUNT: number}", ", compute: {amount: eu.amount - 1}"})
  void aFieldKeepsItsCurrencyThroughItsSourcesProperties(String property) throws Exception {
    define(property, SUM);
    table.write("eu.csv", "k,Amount\na,€20.00\n");

    assertThat(table.build().status()).isEqualTo(Status.FAILED);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "columns: [{name: k, from: k}, {name: n, from: amount, type: number}]\n"
            + "top: {rows: 5, by: [k]}",
        "key: [k]\n"
            + "columns: [{name: k, from: k}, {name: n, rollup: count, from: amount}, {name: m,"
            + " from: amount, type: number}]"
      })
  void amountsThatAreOnlyCopiedOrCountedMayDiffer(String columns) throws Exception {
    define("", columns);
    table.write("eu.csv", "k,amount\na,€20.00\n");

    assertThat(table.build().status()).isEqualTo(Status.UP_TO_DATE);
  }

  @Test
  void anotherComputedFieldLendsItNoCurrency() throws Exception {
    define(", compute: {twice: eu.fee * 2}, where: eu.twice > 0", SUM);
    table.write("eu.csv", "k,amount,fee\na,20.00,€1.00\n");

    assertThat(table.build().status()).isEqualTo(Status.UP_TO_DATE);
  }

  @Test
  void aCurrencyGoesWithTheLastKeptRecordThatHadIt() throws Exception {
    define(", read: changes, key: [k]", SUM);
    table.write("eu.csv", "k,amount\na,€20.00\n");
    try (Probe probe = new Probe()) {
      table.run(probe);
      table.await("it has failed", () -> table.activity().status() == Status.FAILED);

      table.write("eu.csv", "k,amount\na,22.00\n");

      table.await("it is mended", () -> table.activity().rows() == 1);
      assertThat(total()).isEqualTo("32");
    }
  }

  @Test
  void aRunningJobKeepsItsRowsAlsoAfterARestartUntilTheSourcesAgree() throws Exception {
    define("", SUM);
    table.write("eu.csv", "k,amount\na,$20.00\n");
    try (Probe probe = new Probe()) {
      table.run(probe);
      table.await("it is built", () -> table.activity().rows() == 1);
      table.write("eu.csv", "k,amount\na,€21.00\n");
      table.await("it has failed", () -> table.activity().status() == Status.FAILED);
      table.stop();

      table.write("us.csv", "k,amount\na,$11.00\n");
      assertThat(table.run(probe)).as("resumes").isTrue();
      table.await("it has caught up", () -> !table.activity().loading());
      assertThat(table.activity().status()).isEqualTo(Status.FAILED);
      assertThat(total()).isEqualTo("30");

      table.write("eu.csv", "k,amount\na,$22.00\n");
      table.await("it is mended", () -> total().equals("33"));
    }
  }

  private void define(String ofEurope, String columns) throws IOException {
    table.define(
        "sources: [{alias: us, file: us.csv, every: 30ms}, {alias: eu, file: eu.csv, every: 30ms%s}]\nunion: {}\n%s"
            .formatted(ofEurope, columns));
  }

  private String total() {
    return table.rows().get(0).values().get(1).text();
  }
}
