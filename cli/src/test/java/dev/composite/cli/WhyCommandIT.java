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

class WhyCommandIT {
  private static final String DEFINITION =
      """
      id: sales
      sources: [{alias: orders, file: orders.csv, key: [id]}, {alias: shops, file: shops.csv, key: [id]}]
      join: {type: inner, match: [{fields: [orders.shop, shops.id]}]}
      key: [product]
      columns: [{name: product, from: orders.product}, {name: revenue, rollup: sum, from: orders.amount}]
      """;

  @TempDir private Path folder;
  private Shell shell;

  @BeforeEach
  void write() throws IOException {
    shell = Shell.serial(folder);
    shell.write("sales.yaml", DEFINITION);
    shell.write("orders.csv", "id,product,shop,amount\n1,kept,S-10,123\n2,unmatched,S-1O,50\n");
    shell.write("shops.csv", "id\nS-10\nS-20\n");
  }

  @Test
  void itOffersTheNearestKeysForAMissingMatch() {
    assertThat(shell.call("why", "unmatched").out())
        .contains("`shops` has no row for S-1O in id. The nearest are: S-10");
    assertThat(folder.resolve(".composite/store.db")).doesNotExist();
  }

  @Test
  void itTellsWhichTargetHasRefusedARow() throws Exception {
    try (Connection app = DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("app.db"));
        Statement statement = app.createStatement()) {
      statement.execute("CREATE TABLE sales (product TEXT, revenue NUMERIC CHECK (revenue < 100))");
    }
    shell.write("connections.yaml", "app: {jdbc: 'jdbc:sqlite:app.db'}");
    shell.write("sales.yaml", DEFINITION + "bound: [{connection: app, table: sales}]");
    shell.call("build");

    assertThat(shell.call("why", "kept", "--json").json().get("refusedBy").toString())
        .contains("app.sales", "CHECK");
  }

  @Test
  void valuesThatCannotBeAKeyAreBadUsage() {
    assertThat(shell.call(2, "why", "a", "b").err()).contains("The key of sales is product.");
  }
}
