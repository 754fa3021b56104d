package dev.composite.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An export that is written over its last version by a writer that stalls. */
class RewrittenFilesIT {
  @TempDir private Path folder;

  @Test
  void aRunningJobAndABuildRemoveNothingUntilTheFileIsStill() throws Exception {
    Shell shell = Shell.serial(folder);
    shell.write("items.csv", "id,n\n1,10\n2,20\n3,1099\n");
    shell.write(
        "items.yaml",
        """
        id: items
        window: 150ms
        sources: [{alias: s, file: items.csv, key: [id], every: 100ms}]
        key: [id]
        columns: all
        """);
    Path file = folder.resolve("items.csv");

    try (BackgroundRun run = shell.run()) {
      run.await(shell::csv, "id,n\n1,10\n2,20\n3,1099\n");
      Instant still = cut(file, "id,n\n1,10\n2,20\n3,10");
      run.await(shell::csv, "id,n\n1,10\n2,20\n3,10\n");
      assertThat(Instant.now()).isAfter(still);
      assertThat(shell.errors()).isEmpty();
    }

    Instant still = cut(file, "id,n\n1,10\n");
    assertThat(shell.call("build").out()).contains("2 removed");
    assertThat(Instant.now()).isAfter(still);
  }

  /** As if its writer had stalled a while ago. Returns when it will have been still long enough. */
  private static Instant cut(Path file, String content) throws IOException {
    Instant written = Instant.now().minusSeconds(7).truncatedTo(ChronoUnit.MILLIS);
    Files.setLastModifiedTime(Files.writeString(file, content), FileTime.from(written));
    return written.plusSeconds(10);
  }
}
