package dev.composite.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the random reports leave out: bad input, JSON columns, and what is said about it all. */
class ShapingIT {
  @TempDir private Path folder;
  private Shell shell;

  @BeforeEach
  void open() {
    shell = Shell.serial(folder);
  }

  @Test
  void aBadElementCostsOnlyItsRow() throws IOException {
    shell.write(
        "orders.jsonl",
        """
        {"id": 1, "items": [{"n": 1}, {"n": "many"}, {"n": 3}, {"n": 0}]}
        {"id": 2, "items": "none"}
        {"id": 3, "items": {"n": 5}}
        {"id": 4}
        """);
    shell.write(
        "t.yaml",
        """
        id: t
        sources:
          - {alias: o, file: orders.jsonl, key: [id], rename: {items: lines}, unnest: lines, types: {lines.n: integer}, where: o.lines.n > 0}
        columns: [{name: at, from: o._position}, {name: n, from: o.lines.n}]
        """);

    assertThat(shell.call("build").out())
        .contains("element 2 of lines", "is not a JSON array", "is an object, not an array");
    assertThat(shell.csv().lines()).containsExactly("at,n", "1,1", "3,3");
    assertThat(shell.errors()).containsExactly("BAD_RECORD 3");
    assertThat(shell.activity().get("notes")).isEmpty();
    assertThat(shell.call("activity").out()).contains("o  3 rows read, 1 left out by `where`");
  }

  @Test
  void dottedNamesAndUnnestReachIntoJsonColumns() throws Exception {
    try (Connection shop = DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("shop.db"));
        Statement statement = shop.createStatement()) {
      statement.execute("CREATE TABLE orders (id INTEGER, body TEXT)");
      statement.execute(
          "INSERT INTO orders VALUES (1, '{\"to\": {\"city\": \"Oslo\"}, \"tags\": [\"a\","
              + " \"b\"]}'), (2, NULL)");
    }
    shell.write(
        "connections.yaml", "shop: {jdbc: 'jdbc:sqlite:${SHOP_FILE_THAT_IS_UNSET:-shop.db}'}");
    shell.write(
        "t.yaml",
        """
        id: t
        sources: [{alias: o, connection: shop, table: orders, key: [id], unnest: body.tags}]
        columns: [{name: city, from: o.body.to.city}, {name: tag, from: o.body.tags}]
        """);

    assertThat(shell.call("build").err()).doesNotContain("warning");
    assertThat(shell.csv().lines()).containsExactly("city,tag", "Oslo,a", "Oslo,b");
  }

  @Test
  void aFilterThatFailsLeavesItsRowOutAndIsListed() throws IOException {
    shell.write("s.csv", "id,v\n10,2\n9,2\n3,0\n4,1\n5,-1\n");
    shell.write(
        "t.yaml",
        """
        id: t
        sources: [{alias: s, file: s.csv, key: [id]}]
        where: 1 / s.v > 0
        columns: [{name: id, from: s.id}, {name: v, from: s.v}]
        having: 1 / (v - 1) > 0
        """);

    shell.call("build");

    assertThat(shell.activity().get("errors").findValuesAsText("column"))
        .containsExactly("having", "where");
    assertThat(shell.activity().get("sources").toString())
        .isEqualTo("[{\"source\":\"s\",\"read\":5,\"leftOut\":2}]");
    assertThat(shell.call("rows").out()).containsSubsequence(" 9  2", "10  2");
  }

  @Test
  void aMomentOfAnotherKindFindsNoRate() throws IOException {
    shell.write("o.csv", "id,at\n1,soon\n2,2026-01-05\n3,2026-01-04T23:59:59Z\n");
    shell.write("r.csv", "since,rate\n2026-01-05T00:00:00Z,7\n");
    shell.write(
        "t.yaml",
        """
        id: t
        sources: [{alias: o, file: o.csv, key: [id]}, {alias: r, file: r.csv}]
        join: {match: [{asOf: [o.at, r.since]}]}
        columns: [{name: id, from: o.id}, {name: rate, from: r.rate}]
        """);

    assertThat(shell.call("build").out()).contains("UNMATCHED_KEYS r");
    assertThat(shell.csv().lines()).containsExactly("id,rate", "1,", "2,7", "3,");
  }

  @Test
  void aVariableInADefinitionAndARollUpWithoutAKeyAreExplained() throws IOException {
    shell.write(
        "t.yaml",
        "id: t\n"
            + "sources: [{alias: s, file: '${DATA}/s.csv'}]\n"
            + "columns: [{name: v, rollup: sum, from: s.v}]");

    Shell.Result validation = shell.call("validate");

    assertThat(validation.out() + validation.err())
        .contains("`${DATA}` is taken as it is written", "`total: true`");
  }
}
