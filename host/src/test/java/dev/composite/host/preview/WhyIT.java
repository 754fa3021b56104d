package dev.composite.host.preview;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.fasterxml.jackson.databind.JsonNode;
import dev.composite.config.value.Json;
import dev.composite.config.value.ValueException;
import dev.composite.config.workspace.Workspace;
import dev.composite.host.TestHost;
import dev.composite.host.build.Builds;
import dev.composite.host.reply.WhyReply;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Asks why of each way to lose a row. */
class WhyIT {
  private static final String DEFINITION =
      """
      id: sales
      sources:
        - {alias: orders, file: orders.csv, key: [id], types: {amount: number}, where: 'orders.state <> "void"'}
        - {alias: shops, file: shops.csv, key: [id]}
      join: {type: inner, match: [{fields: [orders.shop, shops.id]}]}
      where: shops.open = "yes"
      key: [product]
      columns:
        - {name: product, from: orders.product}
        - {name: revenue, rollup: sum, from: orders.amount}
      having: revenue > 5
      top: {rows: 1, by: [revenue desc]}
      """;
  private static final String ORDERS =
      """
      id,product,shop,amount,state
      1,kept,S-10,100,ok
      2,kept,S-10,23,ok
      3,bad,S-10,lots,ok
      4,voided,S-10,50,void
      5,unmatched,S-1O,50,ok
      6,closed,S-20,50,ok
      7,small,S-10,5,ok
      8,second,S-10,50,ok
      9,kept,S-20,1000,ok
      """;

  @TempDir private Path folder;
  private TestHost host;

  @BeforeEach
  void write() throws Exception {
    host = TestHost.withJobs(folder);
    host.write("sales.yaml", DEFINITION);
    host.write("orders.csv", ORDERS);
    host.write("shops.csv", "id,open\nS-10,yes\nS-20,no\n");
  }

  @AfterEach
  void close() throws Exception {
    host.close();
  }

  @ParameterizedTest
  @CsvSource({
    "bad, source, orders, orders.csv line 4 is a bad record",
    "nothing, source, orders, No row of `orders`",
    "voided, where, orders, The `where` of `orders`",
    "unmatched, join, shops, has no match in `shops`",
    "closed, where, , The `where` of the composite",
    "small, having, , `having` is not true",
    "second, top, , `top` keeps"
  })
  void itNamesTheStepThatLostARow(String key, String step, String source, String words)
      throws Exception {
    JsonNode why = why(key);

    assertThat(why.get("present").asBoolean()).isFalse();
    assertThat(why.get("row").isNull()).isTrue();
    assertThat(why.at("/lostAt/step").asText()).isEqualTo(step);
    assertThat(why.at("/lostAt/source").textValue()).isEqualTo(source);
    assertThat(why.get("message").asText()).contains(words);
  }

  @Test
  void aKeyIsReadAsPeopleTypeIt() throws Exception {
    host.write("days.csv", "day,price\n2026-12-01,1000.50\n");
    host.write(
        "sales.yaml",
        """
        id: sales
        sources: [{alias: d, file: days.csv, types: {day: date, price: number}}]
        key: [day, price]
        columns: [{name: day, from: d.day}, {name: price, from: d.price}]
        """);

    assertThat(why("1 Dec 2026", "1,000.50").at("/row/day").asText()).isEqualTo("2026-12-01");
    assertThat(refusalOf("01/12/2026", "1000.5")).contains("could be 2026-12-01 or 2026-01-12");
  }

  @Test
  void aRecordThatCountsOnceIsListedOnce() throws Exception {
    host.write("o.jsonl", "{\"id\": 1, \"shipping\": 5, \"lines\": [10, 20]}\n");
    host.write(
        "sales.yaml",
        """
        id: sales
        sources: [{alias: o, file: o.jsonl, unnest: lines}]
        key: [id]
        columns:
          - {name: id, from: o.id}
          - {name: shipping, rollup: sum, from: o.shipping}
          - {name: goods, rollup: sum, from: o.lines}
        """);
    JsonNode rollups = why("1").get("rollups");

    assertThat(rollups.at("/shipping/rows").findValuesAsText("place"))
        .containsExactly("o.jsonl line 1");
    assertThat(rollups.at("/goods/rows").findValuesAsText("place"))
        .containsExactly(
            "o.jsonl line 1, element 1 of lines", "o.jsonl line 1, element 2 of lines");
  }

  @Test
  void itListsTheRowsBehindATotalAndSaysWhenTheyHaveMovedOn() throws Exception {
    assertThat(host.build()).isEqualTo(Builds.BuildResult.UP_TO_DATE);
    JsonNode why = why(" KEPT");

    assertThat(why.get("row").toString()).isEqualTo("{\"product\":\"kept\",\"revenue\":123}");
    assertThat(why.at("/sources/orders/rows").findValuesAsText("place"))
        .containsExactly("orders.csv line 2", "orders.csv line 3");
    assertThat(why.at("/sources/shops/count").asInt()).isEqualTo(1);
    assertThat(why.at("/rollups/revenue/rows").findValuesAsText("value"))
        .containsExactly("100", "23");
    assertThat(why.at("/lastChange/contributingSources").toString()).contains("orders");
    assertThat(why.at("/lastChange/time").asText()).startsWith("20");
    assertThat(why.get("movedOn").asBoolean()).isFalse();

    host.write("orders.csv", ORDERS.replace("100,ok", "100,void"));
    JsonNode later = why("[\"kept\"]");
    assertThat(later.at("/lostAt/step").asText()).isEqualTo("top");
    assertThat(later.get("movedOn").asBoolean()).isTrue();
    assertThat(later.at("/published/revenue").asInt()).isEqualTo(123);

    assertThat(host.build()).isEqualTo(Builds.BuildResult.UP_TO_DATE);
    assertThat(why("kept").at("/lastChange/op").asText()).isEqualTo("remove");
    assertThat(refusalOf("a", "b")).contains("The key of sales is product.");
  }

  @Test
  void itNamesTheReviewThatHoldsARow() throws Exception {
    host.write(
        "sales.yaml",
        """
        id: sales
        sources: [{alias: a, file: a.csv, key: [id]}, {alias: b, file: a.csv, key: [id]}]
        join: {match: [{fields: [a.team, b.team]}]}
        columns: all
        gate: {fanoutHaltThreshold: 2}
        """);
    host.write("a.csv", "id,team\n1,x\n2,x\n3,x\n4,x\n");
    assertThat(host.build()).isEqualTo(Builds.BuildResult.HELD);

    JsonNode why = why("2");
    assertThat(why.at("/lostAt/step").asText()).isEqualTo("review");
    assertThat(why.get("otherKeys")).hasSize(3);
  }

  private String refusalOf(String... key) {
    return catchThrowableOfType(ValueException.class, () -> why(key)).reason();
  }

  private JsonNode why(String... key) throws Exception {
    Workspace workspace = host.workspace();
    Explanation why =
        new Explainer(host.host(), workspace, workspace.selected().get(0)).explain(List.of(key));
    return Json.read(Json.write(WhyReply.of("sales", why)), JsonNode.class);
  }
}
