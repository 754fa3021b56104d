package dev.composite.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FirstLoadIT {
  @TempDir private Path folder;

  @Test
  void aClustersJobPublishesItsLoadWithoutWaitingForAWindow() throws Exception {
    try (TestTable table = new TestTable(folder).serial().windowed(Duration.ofMinutes(15))) {
      table.define("sources: [{alias: s, file: s.csv, key: [id]}]\ncolumns: all");
      table.write("s.csv", "id\n1\n2\n");
      table.submit(null);

      table.await("it is loaded", () -> table.activity().rows() > 0);

      assertThat(table.rows()).hasSize(2);
    }
  }
}
