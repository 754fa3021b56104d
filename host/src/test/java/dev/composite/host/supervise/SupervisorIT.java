package dev.composite.host.supervise;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.table.Status;
import dev.composite.host.TestHost;
import dev.composite.host.build.Builds;
import dev.composite.store.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.flink.util.FileUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a running command does when one of its jobs is in trouble, or has to wait. */
class SupervisorIT {
  private static final String TABLE =
      "id: %s\nwindow: 100ms\nsources: [{alias: s, file: s.csv, every: 50ms}]\ncolumns: all\n";
  private static final String TOTALS =
      """
      id: t
      window: 100ms
      sources:
        - {alias: teams, file: teams.csv, every: 50ms}
        - {alias: sales, file: sales.csv, key: [id], every: 50ms}
      join: {type: left, match: [{fields: [teams.id, sales.team]}]}
      columns:
        - {name: team, from: teams.id}
        - {name: total, rollup: sum, from: sales.amount}
      """;

  private final Random random = new Random(3);

  @TempDir private Path folder;
  private TestHost host;

  @BeforeEach
  void open() throws IOException {
    host = TestHost.withJobs(folder);
    host.write("t.yaml", TABLE.formatted("t"));
    host.write("s.csv", "id\n1\n");
  }

  @AfterEach
  void close() throws Exception {
    host.close();
  }

  @Test
  void aTakeoverEndsOnlyThatComposite() throws Exception {
    host.write("u.yaml", TABLE.formatted("u"));
    try (Store store = host.openStore();
        TestHost.SupervisedRun run = host.serve()) {
      run.await(this::rowCounts, List.of(1L, 1L));

      store.catalog().startJob("t", "t.yaml", "plan", "elsewhere", List.of());
      store.catalog().requestRebuild("t");
      run.awaitSaid("Another job");
      host.write("s.csv", "id\n1\n2\n");
      run.await(this::rowCounts, List.of(1L, 2L));
      assertThat(store.catalog().find("t").orElseThrow().run().id()).isEqualTo("elsewhere");

      host.write("t.yaml", TABLE.formatted("t") + "name: Here again\n");
      run.await(this::rowCounts, List.of(2L, 2L));
    }
    assertThat(host.transcript().text()).doesNotContain("cannot resume", "is restarting");
  }

  @Test
  void aCheckpointIsGivenUpOnlyWhenDamagedAndCanBePutBack() throws Exception {
    runUntil("UP_TO_DATE");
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
    assertThat(runUntil("UP_TO_DATE"))
        .contains("its checkpoint is damaged", "No action is needed", setAside.toString())
        .doesNotContain("Exception");

    FileUtils.deleteDirectory(checkpoints.toFile());
    Files.move(find(setAside, "set-aside.txt").getParent(), checkpoints);
    Files.write(metadata, backup);
    host.write("s.csv", "id\n2\n");
    assertThat(runUntil("UP_TO_DATE")).contains("resuming").doesNotContain("building");
    assertThat(host.csv("t")).isEqualTo("id\n2\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {".*/_metadata", ".*/shared/.*"})
  void aDamagedCheckpointMakesItRebuild(String damaged) throws Exception {
    host.write("t.yaml", TOTALS);
    writeSources();
    runUntil("UP_TO_DATE");
    try (Stream<Path> files = Files.walk(folder.resolve(".composite/checkpoints"))) {
      for (Path file :
          files
              .filter(path -> Files.isRegularFile(path) && path.toString().matches(damaged))
              .toList()) {
        Files.writeString(file, "damaged");
      }
    }
    writeSources();

    assertThat(runUntil("UP_TO_DATE"))
        .containsSubsequence(
            "cannot resume", "is damaged", "No action is needed", "building", "UP_TO_DATE");
    assertThat(folder.resolve(".composite/checkpoints/default/t.set-aside")).isNotEmptyDirectory();
    try (TestHost fresh = TestHost.withJobs(folder, "fresh")) {
      assertThat(fresh.build()).isEqualTo(Builds.BuildResult.UP_TO_DATE);
      assertThat(host.csv("t")).isEqualTo(fresh.csv("t"));
      assertThat(host.activity("t").notes()).isNotEmpty().isEqualTo(fresh.activity("t").notes());
    }
  }

  @Test
  void aLongWindowDoesNotDelayTheFirstLoadAndOnDemandIsLeftAlone() throws Exception {
    host.write("t.yaml", TOTALS.replace("100ms", "1d"));
    host.write("manual.yaml", TOTALS.replace("id: t\n", "id: manual\nrebuild: on-demand\n"));
    host.write("teams.csv", "id\nn\n");
    try (TestHost.SupervisedRun run = host.run()) {
      run.awaitSaid("t: FAILED");
      host.write("sales.csv", "id,team,amount\n1,n,5\n");
      run.awaitSaid("t: UP_TO_DATE");
      assertThat(host.activity("t").isCurrent()).isTrue();
      assertThat(host.activity("t").rows()).isEqualTo(1);
      assertThat(host.activity("manual").status()).isEqualTo(Status.NOT_BUILT);
    }
  }

  private String runUntil(String said) throws Exception {
    host.transcript().clear();
    try (TestHost.SupervisedRun run = host.run()) {
      run.awaitSaid(said);
    }
    return host.transcript().text();
  }

  /** Enough for the state to lie in files of its own, and not within the checkpoint's metadata. */
  private void writeSources() throws IOException {
    host.write(
        "teams.csv",
        random.ints(500, 0, 750).mapToObj(team -> "t" + team).collect(joining("\n", "id\n", "\n")));
    host.write(
        "sales.csv",
        random
            .ints(6_000, 0, 8_000)
            .mapToObj(id -> id + ",t" + random.nextInt(750) + "," + random.nextInt(100))
            .collect(joining("\n", "id,team,amount\n", "\n")));
  }

  private List<Long> rowCounts() throws IOException {
    return List.of(host.activity("t").rows(), host.activity("u").rows());
  }

  private static Path find(Path parent, String name) throws IOException {
    try (Stream<Path> files = Files.walk(parent)) {
      return files.filter(file -> file.endsWith(name)).findFirst().orElseThrow();
    }
  }
}
