package dev.composite.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.testkit.Patience;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A job on a cluster has no command beside it, and brings a restored store level by itself. */
class RestoredSubmissionIT {
  @TempDir private Path folder;

  @ParameterizedTest(name = "the copy is older than the submission: {0}")
  @ValueSource(booleans = {false, true})
  void everyRowIsSentAgain(boolean isOlder) throws Exception {
    try (TestTable table = new TestTable(folder).serial()) {
      table.define("sources: [{alias: s, file: s.csv, key: [id], every: 30ms}]\ncolumns: all");
      table.write("s.csv", "id\n1\n");
      table.build();
      if (isOlder) {
        copyStore("backup to");
      }
      table.submit(null);
      publish(table, "id\n1\n2\n", 2);
      if (!isOlder) {
        copyStore("backup to");
      }
      publish(table, "id\n1\n2\n3\n", 3);
      publish(table, "id\n1\n2\n3\n4\n", 4);

      copyStore("restore from");
      publish(table, "id\n1\n2\n3\n4\n5\n", 5);
      assertThat(table.rows()).hasSize(5);
    }
  }

  private static void publish(TestTable table, String csv, int rows) throws Exception {
    table.write("s.csv", csv);
    Patience.waitUntil("it has " + rows + " rows").until(() -> table.activity().rows() == rows);
  }

  private void copyStore(String direction) throws SQLException {
    String url = "jdbc:sqlite:" + folder.resolve(".composite/store.db");
    try (Connection store = DriverManager.getConnection(url);
        Statement statement = store.createStatement()) {
      statement.executeUpdate(direction + " '" + folder.resolve("copy.db") + "'");
    }
  }
}
