package dev.composite.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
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

/** The command as a process of its own: edited, interrupted and killed while it works. */
class ProcessLifeIT {
  private static final String TOTALS =
      """
      id: totals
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

  private Shell shell;

  @BeforeEach
  void open() throws IOException {
    shell = new Shell(folder);
    shell.write("totals.yaml", TOTALS);
  }

  @AfterEach
  void close() {
    shell.close();
  }

  @Test
  void aRunningJobFollowsItsDefinitionAndStopsCleanly() throws Exception {
    shell.write("teams.csv", "id\nn\n");
    shell.write("sales.csv", "id,team,amount\n1,n,5\n");
    Process run = shell.start("run");
    awaitRows(run, "team,total\nn,5\n");
    assertThat(List.of(shell.call(1, "build"), shell.call(1, "delete"), shell.call(1, "run")))
        .allSatisfy(refused -> assertThat(refused.err()).startsWith("composite: A running job"));

    shell.write("totals.yaml", TOTALS.replace("rollup: sum", "rollup: summ"));
    shell.await(
        run,
        "the edit is reported",
        () -> shell.output().contains("last good definition keeps running"));
    shell.write("sales.csv", "id,team,amount\n1,n,5\n2,n,7\n");
    awaitRows(run, "team,total\nn,12\n");

    shell.write("totals.yaml", TOTALS.replace("100ms", "150ms") + "name: Renamed\n");
    shell.await(
        run, "it resumes", () -> shell.output().contains("resuming from the last checkpoint"));
    shell.write("totals.yaml", TOTALS.replace("rollup: sum", "rollup: max"));
    awaitRows(run, "team,total\nn,7\n");

    Shell.Result recompute = shell.call("recompute", "--json");
    assertThat(recompute.err()).contains("Asked the running job");
    assertThat(recompute.json().get("history").findValuesAsText("kind"))
        .containsExactly("BUILD", "BUILD", "WINDOW", "BUILD");

    run.destroy();
    assertThat(run.waitFor()).isZero();
    assertThat(shell.activity().get("current").asBoolean()).isTrue();
    assertThat(shell.output())
        .contains("Stopped.")
        .doesNotContain("Exception", "restarting", "SLF4J");
    assertThat(folder.resolve(".composite/scratch")).isEmptyDirectory();
    assertThat(folder.resolve(".composite/composite.log")).content().contains("MiniCluster");
  }

  @Test
  void afterAKillOfRunItResumesToTheTableOfAFreshBuild() throws Exception {
    writeSources(15_000);
    Process first = shell.start("run");
    awaitUpToDate(first);
    long version = version();
    writeSources(15_000);
    // Each source is a read of its own, so the first window leaves the second in progress.
    shell.await(first, "a window is published", () -> version() > version);
    writeSources(15_000);
    first.destroyForcibly().waitFor();
    List<Path> leftBehind = List.of(FileUtils.listDirectory(folder.resolve(".composite/scratch")));

    Process run = shell.start("run");
    awaitUpToDate(run);
    assertThat(leftBehind).isNotEmpty().allSatisfy(left -> assertThat(left).doesNotExist());
    assertThat(shell.output()).contains("resuming from the last checkpoint");
    assertThat(shell.activity().get("current").asBoolean()).isTrue();
    run.destroyForcibly().waitFor();
    assertThat(shell.activity().at("/staleness/0/cause").asText()).isEqualTo("JOB_STOPPED");
    assertEqualsAFreshBuild();
    shell.call("build");
    assertThat(shell.activity().get("current").asBoolean()).isTrue();
  }

  @Test
  void afterAKillOfBuildTheOldTableStandsAndTheNextBuildIsWhole() throws Exception {
    writeSources(1_000);
    shell.call("build");
    String before = shell.csv();
    writeSources(30_000);

    Process build = shell.start("build");
    shell.await(
        build,
        "its operators have state",
        () -> hasRocksDbFiles(folder.resolve(".composite/scratch")));
    assertThat(shell.activity().get("status").asText()).isEqualTo("BUILDING");
    build.destroyForcibly().waitFor();
    assertThat(shell.activity().get("status").asText()).isEqualTo("UP_TO_DATE");
    assertThat(shell.csv()).isEqualTo(before);
    shell.call("build");
    assertThat(shell.csv()).isNotEqualTo(before);
    assertEqualsAFreshBuild();
  }

  private void assertEqualsAFreshBuild() {
    Shell.Result fresh = shell.call("build", "--tenant", "fresh", "--json");
    assertThat(shell.csv().lines().toList())
        .isEqualTo(
            shell.call("rows", "--tenant", "fresh", "--format", "csv").out().lines().toList());
    assertThat(shell.activity().get("notes")).isNotEmpty().isEqualTo(fresh.json().get("notes"));
  }

  private void writeSources(int sales) throws IOException {
    shell.write(
        "teams.csv",
        random
            .ints(2_000, 0, 3_000)
            .mapToObj(team -> "t" + team)
            .collect(joining("\n", "id\n", "\n")));
    shell.write(
        "sales.csv",
        random
            .ints(sales, 0, sales * 4 / 3)
            .mapToObj(id -> id + ",t" + random.nextInt(3_000) + "," + random.nextInt(100))
            .collect(joining("\n", "id,team,amount\n", "\n")));
  }

  private long version() {
    return shell.activity().at("/history/0/version").asLong();
  }

  private void awaitRows(Process run, String csv) throws InterruptedException {
    shell.await(run, "the rows are " + csv, () -> shell.csv().equals(csv));
  }

  private void awaitUpToDate(Process run) throws InterruptedException {
    shell.await(run, "it is up to date", () -> shell.output().contains("up to date"));
  }

  private static boolean hasRocksDbFiles(Path scratch) {
    try (Stream<Path> files = Files.walk(scratch)) {
      return files.anyMatch(file -> file.endsWith("CURRENT"));
    } catch (IOException | UncheckedIOException changing) {
      return false;
    }
  }
}
