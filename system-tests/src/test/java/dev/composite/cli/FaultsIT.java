package dev.composite.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import dev.composite.servers.PostgresServer;
import dev.composite.servers.TestDatabase;
import dev.composite.testkit.Patience;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.flink.util.FileUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The one {@link FaultScenario} under each kind of fault. One job meets several in turn, and must
 * be level after each. A job that is to be killed or frozen has a process of its own. {@code
 * -Dfaults.kills=50} sets the number of kills with each kind of store, {@code -Dfaults.seed=N} the
 * seed, and {@code -Dfaults.scale=10} multiplies the rows and the changes.
 */
class FaultsIT {
  private static final int KILLS = Integer.getInteger("faults.kills", 2);
  private static final Duration ROUND = Duration.ofMillis(200);

  @TempDir private Path folder;
  private FaultScenario scenario;
  private TestDatabase store;
  private String[] options;
  private int parallelism = 2;
  private Shell shell;
  private BackgroundRun background;
  private WatchedRun job;
  private FaultScenario.Backup earlierStore;
  private FaultScenario.Backup earlierSources;
  private FaultScenario.Backup earlierTargets;

  @BeforeEach
  void open() throws Exception {
    scenario = new FaultScenario(Long.getLong("faults.seed", 1));
    store = PostgresServer.shared().newDatabase();
    options = new String[] {"--store", store.urlWithLogin()};
    shell = scenario.workspaceIn(folder.resolve("first"));
  }

  @AfterEach
  void close() throws SQLException {
    if (background != null) {
      background.stop();
    }
    shell.close();
    scenario.close();
  }

  @Test
  void oneJobWithItsStoreOnTheServerOutlastsEachFaultInTurn() throws Exception {
    startAndWarmUp();
    outlast("an outage of the broker", this::stopTheBrokerAndBackUp);
    assertThat(job.output()).doesNotContain("restarting");
    outlast("a task failure", this::failATaskAndBackUp);
    outlast(
        "an outage of the store", () -> stopTheDatabaseUntil(printsFromNowOn("Waiting for it")));
    outlast("an earlier store", earlierStore::restore);
    outlast("earlier targets", earlierTargets::restore);
    outlast("earlier sources", earlierSources::restore);
  }

  @Test
  void oneJobWithItsStoreInTheWorkspaceOutlastsEachFaultInTurn() throws Exception {
    options = new String[0];
    parallelism = 1;
    startAndWarmUp();
    stop();
    FaultScenario.Backup earlierCheckpoints = backUpKept("checkpoints");
    earlierStore = backUpKept("store.db");
    startAndWarmUp();

    outlast(
        "an outage of the app's database",
        () -> stopTheDatabaseUntil(() -> shell.errors().contains("TARGET_UNREACHABLE 1")));
    outlast("earlier checkpoints", () -> startAgainFrom(earlierCheckpoints));
    outlast("an earlier store", () -> startAgainFrom(earlierStore));
  }

  @ParameterizedTest(name = "with the store on the server: {0}")
  @ValueSource(booleans = {false, true})
  void killsAtRandomMoments(boolean onTheServer) throws Exception {
    options = onTheServer ? options : new String[0];
    String[] inParallel = ArrayUtils.addAll(options, "--parallelism", "3");
    for (int kill = 1; kill <= KILLS; kill++) {
      Process victim = startProcess(inParallel);
      if (kill > 1 && scenario.random.nextInt(4) == 0) {
        change(scenario.random.nextInt(30));
      } else {
        changeUntil("it is up to date", () -> job.output().contains("up to date"));
        if (kill % 10 == 0) {
          scenario.verify(job);
        }
        change(1 + scenario.random.nextInt(6));
      }
      job.mustOutlast(Duration.ofMillis(scenario.random.nextInt(500)));
      victim.destroyForcibly().waitFor();
      assertThat(job.output()).doesNotContain("restarting", "cannot resume");
    }
    startAndWarmUp();
    changeAndVerify();
    assertThat(job.output()).contains("resuming from the last checkpoint");
  }

  /**
   * First it is refused. Then the first job freezes and loses its lease, and wakes to find itself
   * replaced.
   */
  @Test
  void aSecondJobOnTheSameTable() throws Exception {
    Process zombie = startProcess(options);
    warmUp();
    try (Shell first = shell) {
      shell = scenario.workspaceIn(folder.resolve("second"));
      assertThat(shell.call(1, "run", options).err())
          .contains("A running job is keeping totals up to date");

      change(1);
      signal("STOP", zombie);
      store.rows(
          "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname ="
              + " current_database() AND pid <> pg_backend_pid()");
      start();
      changeUntil("the second has started", () -> job.output().contains("building"));
      signal("CONT", zombie);
      changeUntil("the first has ended", () -> !zombie.isAlive());
      assertThat(zombie.exitValue()).isEqualTo(1);
      assertThat(first.output()).contains("Another job");
    }
    changeAndVerify();
  }

  private void outlast(String name, Executable fault) {
    assertDoesNotThrow(
        () -> {
          fault.execute();
          changeAndVerify();
        },
        name);
  }

  /** Topics can be copied only while the broker is stopped, so its outage serves for that too. */
  private void stopTheBrokerAndBackUp() throws Exception {
    scenario.kafka.stop();
    try {
      scenario.changeDatabase();
      job.await("the outage is reported", () -> job.output().contains("gets no answer"));
      scenario.changeDatabase();
      earlierSources = scenario.backUpSources(folder.resolve("sources"));
      earlierTargets = scenario.backUpTargets(folder.resolve("targets"));
    } finally {
      scenario.kafka.start();
    }
  }

  /** A copy of the store ends its sessions as well, so it is taken as part of this fault. */
  private void failATaskAndBackUp() throws Exception {
    changeUntil(
        "a task has failed",
        () -> {
          store.rows(
              "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname ="
                  + " current_database() AND pid <> pg_backend_pid()");
          return job.output().contains("restarting");
        });
    TestDatabase copy = PostgresServer.shared().backUp(store);
    earlierStore = () -> PostgresServer.shared().restore(store, copy);
  }

  private void stopTheDatabaseUntil(BooleanSupplier isReported) throws Exception {
    PostgresServer.shared().stop();
    try {
      scenario.changeTopics();
      job.await("the outage is reported", isReported);
      scenario.changeTopics();
    } finally {
      PostgresServer.shared().start();
    }
  }

  private BooleanSupplier printsFromNowOn(String text) {
    int printed = job.output().length();
    return () -> job.output().indexOf(text, printed) >= 0;
  }

  /** Of something that the workspace keeps. */
  private FaultScenario.Backup backUpKept(String name) throws IOException {
    Path kept = folder.resolve("first/.composite").resolve(name);
    Path backup = folder.resolve(name);
    copy(kept, backup);
    return () -> {
      FileUtils.deleteFileOrDirectory(kept.toFile());
      copy(backup, kept);
    };
  }

  private void startAgainFrom(FaultScenario.Backup earlier) throws Exception {
    stop();
    earlier.restore();
    startAndWarmUp();
  }

  private void stop() {
    assertThat(background.stop()).as(job.output()).isZero();
    Patience.waitUntil("the store is closed")
        .until(() -> Files.notExists(folder.resolve("first/.composite/store.db-wal")));
  }

  private static void copy(Path from, Path to) throws IOException {
    FileUtils.copy(
        new org.apache.flink.core.fs.Path(from.toUri()),
        new org.apache.flink.core.fs.Path(to.toUri()),
        false);
  }

  private void start() {
    background = shell.run(ArrayUtils.addAll(options, "--parallelism", "" + parallelism));
    job = WatchedRun.of(background);
  }

  private Process startProcess(String... arguments) throws IOException {
    Process process = shell.start("run", arguments);
    job = WatchedRun.of(shell, process);
    return process;
  }

  private void startAndWarmUp() {
    start();
    warmUp();
  }

  private void warmUp() {
    changeUntil(
        "rows have come and gone",
        () -> job.output().contains("up to date") && scenario.hasRemovalsAndNotes());
  }

  private void changeAndVerify() throws Exception {
    change(4);
    scenario.verify(job);
    job.await(
        "no error is left",
        () ->
            shell
                .call(
                    "activity",
                    Stream.concat(Stream.of("--json"), Stream.of(options)).toArray(String[]::new))
                .json()
                .get("errors")
                .isEmpty());
  }

  private void changeUntil(String what, BooleanSupplier condition) {
    Patience.waitUntil(what)
        .pollInterval(ROUND)
        .untilAsserted(
            () -> {
              change(1);
              assertThat(condition.getAsBoolean()).as(job::output).isTrue();
            });
  }

  private void change(int rounds) throws Exception {
    for (int round = 0; round < rounds; round++) {
      scenario.changeTopics();
      scenario.changeDatabase();
      job.mustOutlast(ROUND);
    }
  }

  private static void signal(String name, Process process)
      throws IOException, InterruptedException {
    assertThat(
            new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start().waitFor())
        .isZero();
  }
}
