package dev.composite.job;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.value.Value;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a roll-up is given: a record's own field once, and a quotient with what was cut from it. */
class RollupInputsIT {
  private static final String ORDERS =
      """
      {"id": "a,", "customer": 1, "shipping": 5, "lines": [{"n": 10}, {"n": 20}, {"n": 20}]}
      {"id": "b", "customer": 1, "shipping": 5, "lines": [{"n": 40}]}
      """;

  @TempDir private Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"key: [customer]", "total: true"})
  void aRecordCountsOnceUnderUnnestAndLeavesWithItsLastRow(String key) throws Exception {
    try (Probe probe = new Probe();
        TestTable table = new TestTable(folder)) {
      table.define(
          """
          sources:
            - alias: o
              file: o.jsonl
              key: [id]
              every: 30ms
              unnest: lines
              compute: {twice: o.shipping * 2, each: o.shipping + o.lines.n * 0}
            - {alias: c, file: c.csv, key: [id]}
          join: {match: [{fields: [o.customer, c.id]}]}
          %s
          columns:
            - {name: customer, from: o.customer}
            - {name: shipping, rollup: sum, from: o.shipping}
            - {name: orders, rollup: concat, from: o.id, separator: ' '}
            - {name: lines, rollup: count, from: o}
            - {name: twice, rollup: sum, from: o.twice}
            - {name: each, rollup: sum, from: o.each}
            - {name: taxed, rollup: sum, formula: o.shipping * c.tax}
            - {name: large, rollup: sum, from: o.shipping, where: o.lines.n = 20}
          """
              .formatted(key));
      table.write("o.jsonl", ORDERS);
      table.write("c.csv", "id,tax\n1,3\n");
      table.run(probe);
      table.await("it is built", () -> table.activity().rows() == 1);
      assertThat(cells(table)).isEqualTo("1|10|a, b|4|20|20|30|5");

      table.write("o.jsonl", ORDERS.replace(", {\"n\": 20}", "").replace("{\"n\": 40}", ""));
      table.await("it has followed", () -> cells(table).equals("1|5|a,|1|10|5|15|"));
    }
  }

  @Test
  void aKeptFieldCountsOnceUnderUnpivot() throws Exception {
    try (TestTable table = new TestTable(folder).serial()) {
      table.define(
          """
          sources: [{alias: s, file: s.csv, unpivot: {keep: [staff], name: month, value: cost}}]
          total: true
          columns: [{name: staff, rollup: sum, from: s.staff}, {name: cost, rollup: sum, from: s.cost}]
          """);
      table.write("s.csv", "staff,\"Jan, 26\",\"Feb,\"\n3,1,2\n3,1,2\n");
      table.build();
      assertThat(cells(table)).isEqualTo("6|6");
    }
  }

  @Test
  void identicalRecordsCountOnceWhereIdenticalRowsDo() throws Exception {
    try (TestTable table = new TestTable(folder).serial()) {
      table.define(
          """
          sources: [{alias: a, file: a.jsonl, unnest: lines}, {alias: b, file: b.jsonl, unnest: lines}]
          union: {dedup: content-hash}
          total: true
          columns: [{name: shipping, rollup: sum, from: shipping}, {name: n, rollup: sum, from: lines.n}]
          """);
      table.write("a.jsonl", ORDERS + ORDERS);
      table.write("b.jsonl", ORDERS);
      table.build();
      assertThat(cells(table)).isEqualTo("10|90");
    }
  }

  @Test
  void whatIsCutFromAQuotientTipsNothingInALaterStep() throws Exception {
    try (TestTable table = new TestTable(folder).serial()) {
      table.define(
          """
          sources: [{alias: s, file: s.csv, compute: {hours: s.minutes / 60}}]
          total: true
          columns:
            - {name: net, rollup: sum, from: s.hours}
            - {name: mean, rollup: average, formula: ABS(s.minutes), hidden: true}
            - {name: most, rollup: max, formula: ABS(s.hours), type: number, hidden: true}
            - {name: middle, rollup: median, from: s.hours, hidden: true}
            - {name: fees, formula: CEILING(mean * 3) & " " & CEILING(most * 90) & " " & INT(middle * 3)}
          having: net >= 0
          """);
      table.write("s.csv", "minutes\n20\n20\n-40\n");
      table.build();
      assertThat(cells(table)).isEqualTo("0|80 60 1");
    }
  }

  private static String cells(TestTable table) {
    return table.rows().stream()
        .flatMap(row -> row.values().stream())
        .map(Value::text)
        .collect(joining("|"));
  }
}
