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

class DraftCommandIT {
  @TempDir private Path folder;
  private Shell shell;

  @BeforeEach
  void open() {
    shell = new Shell(folder);
  }

  @Test
  void itTakesADatabasesDeclaredKeys() throws Exception {
    try (Connection shop = DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("shop.db"));
        Statement statement = shop.createStatement()) {
      statement.execute("CREATE TABLE staff (badge INTEGER PRIMARY KEY, name TEXT)");
      statement.execute(
          "CREATE TABLE sales (receipt INTEGER PRIMARY KEY, seller INTEGER REFERENCES staff"
              + " (badge))");
    }
    shell.write("connections.yaml", "shop: {jdbc: 'jdbc:sqlite:shop.db'}");

    assertThat(draft("--connection", "shop", "staff", "sales").out())
        .contains(
            "receipt is its primary key",
            "it is a declared foreign key",
            "{fields: [sales.seller, staff.badge]}");
  }

  @Test
  void itSaysWhatItLeavesOut() throws IOException {
    shell.write("trees.csv", "id,height\n1,20\n2,19\n");
    shell.write("songs.csv", "id,plays\n1,1\n2,2\n");

    assertThat(draft("trees.csv", "songs.csv").err()).contains("no match is proposed");
  }

  private Shell.Result draft(String... names) {
    return shell.call("draft --workspace", names);
  }
}
