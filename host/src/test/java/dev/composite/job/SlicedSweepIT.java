package dev.composite.job;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SlicedSweepIT {
  @TempDir private Path folder;

  @Test
  void aLargeSweepSpansCheckpointsAndIsPublishedAsOneWindow() throws Exception {
    try (Probe probe = new Probe();
        TestTable table = new TestTable(folder)) {
      table.define("sources: [{alias: s, file: s.csv, key: [id], every: 30ms}]\ncolumns: all");
      table.write("s.csv", idsFrom(0));
      table.run(probe);
      table.await("it is loaded", () -> table.activity().rows() == 60_000);
      assertThat(probe.windowsWithSweeps()).isOne();

      table.write("s.csv", idsFrom(6_000));
      table.await("rows have gone", () -> table.activity().rows() < 60_000);

      assertThat(table.activity().history())
          .map(entry -> entry.changes().removed())
          .containsExactly(6_000L, 0L);
      assertThat(probe.windowsWithSweeps()).isGreaterThan(2);
    }
  }

  private static String idsFrom(int first) {
    return IntStream.range(first, 60_000)
        .mapToObj(String::valueOf)
        .collect(joining("\n", "id\n", "\n"));
  }
}
