package dev.composite.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.store.Store;
import dev.composite.store.StoreAddress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.util.FileUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a running command does when one of its jobs is in trouble. */
class SupervisorIT {
  private static final String TABLE =
      "id: %s\nwindow: 100ms\nsources: [{alias: s, file: s.csv, every: 50ms}]\ncolumns: all\n";
  private static final String[] ONE_CORE = {"--parallelism", "1"};

  @TempDir private Path folder;
  private Shell shell;

  @BeforeEach
  void open() throws IOException {
    shell = new Shell(folder);
    shell.write("t.yaml", TABLE.formatted("t"));
    shell.write("s.csv", "id\n1\n");
  }

  @Test
  void aTakeoverEndsOnlyThatComposite() throws Exception {
    shell.write("u.yaml", TABLE.formatted("u"));
    try (Server server = new Server("serve", folder, ONE_CORE);
        Store store =
            Store.open(
                StoreAddress.ofFile(
                    folder.resolve(".composite/store.db"), "default", Clock.systemUTC()))) {
      server.run.await(() -> rowCounts(server), List.of("1", "1"));

      store.catalog().startJob("t", "t.yaml", "plan", "elsewhere", List.of());
      store.catalog().requestRebuild("t");
      server.run.awaitOutput("Another job");
      shell.write("s.csv", "id\n1\n2\n");
      server.run.await(() -> rowCounts(server), List.of("1", "2"));
      assertThat(store.catalog().find("t").orElseThrow().lineage().id()).isEqualTo("elsewhere");

      shell.write("t.yaml", TABLE.formatted("t") + "name: Here again\n");
      server.run.await(() -> rowCounts(server), List.of("2", "2"));
    }
  }

  @Test
  void aCheckpointIsGivenUpOnlyWhenDamagedAndCanBePutBack() throws Exception {
    runUntil("up to date");
    Path checkpoints = folder.resolve(".composite/checkpoints/default/t");
    Path setAside = checkpoints.resolveSibling("t.set-aside");
    Path metadata = find(checkpoints, "_metadata");

    Path blocked = find(checkpoints, "taskowned");
    Files.delete(blocked);
    Files.createFile(blocked);
    assertThat(runUntil("No job is left")).contains("taskowned").doesNotContain("cannot resume");
    assertThat(setAside).doesNotExist();
    Files.delete(blocked);

    byte[] backup = Files.readAllBytes(metadata);
    Files.write(metadata, new byte[0]);
    assertThat(runUntil("up to date"))
        .contains("its checkpoint is damaged", "No action is needed", setAside.toString())
        .doesNotContain("Exception");

    FileUtils.deleteDirectory(checkpoints.toFile());
    Files.move(find(setAside, "set-aside.txt").getParent(), checkpoints);
    Files.write(metadata, backup);
    shell.write("s.csv", "id\n2\n");
    assertThat(runUntil("up to date")).contains("resuming").doesNotContain("building");
    assertThat(shell.csv()).isEqualTo("id\n2\n");
  }

  private String runUntil(String printed) throws InterruptedException {
    BackgroundRun run = shell.run(ONE_CORE);
    try {
      run.awaitOutput(printed);
    } finally {
      run.stop();
    }
    return run.output();
  }

  private static List<String> rowCounts(Server server) {
    return server.get("/composites").get("composites").findValuesAsText("rows");
  }

  private static Path find(Path parent, String name) throws IOException {
    try (Stream<Path> files = Files.walk(parent)) {
      return files.filter(file -> file.endsWith(name)).findFirst().orElseThrow();
    }
  }
}
