package dev.composite.job.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.composite.config.plan.Plan;
import dev.composite.config.workspace.DefinitionFile;
import dev.composite.spi.Connectors;
import dev.composite.store.StoreAddress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import org.apache.flink.client.cli.CliFrontendParser;
import org.apache.flink.client.cli.ProgramOptions;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.StateBackendOptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SubmissionTest {
  private static final String STORE = "jdbc:postgresql://db/store?user=me";
  private static final String DEFINITION =
      "id: t\nwindow: 7s\nsources: [{alias: a, connection: db, table: a}]\ncolumns: all\n";

  @TempDir private Path folder;

  @Test
  void theClusterWinsAndTheJobFillsInTheRest() throws IOException {
    Configuration cluster =
        Configuration.fromMap(
            Map.of("state.backend", "hashmap", "execution.checkpointing.timeout", "5min"));
    Configuration added = ClusterSettings.complete(cluster, load("password: '${P}'").plan());
    assertThat(added.getOptional(StateBackendOptions.STATE_BACKEND)).isEmpty();
    assertThat(added.getOptional(CheckpointingOptions.CHECKPOINTING_TIMEOUT)).isEmpty();
    assertThat(added.get(CheckpointingOptions.CHECKPOINTING_INTERVAL)).hasSeconds(7);
  }

  @Test
  void thePauseBetweenCheckpointsFollowsTheClustersInterval() throws IOException {
    Configuration cluster = Configuration.fromMap(Map.of("execution.checkpointing.interval", "1s"));

    Configuration added = ClusterSettings.complete(cluster, load("user: me").plan());

    assertThat(added.get(CheckpointingOptions.MIN_PAUSE_BETWEEN_CHECKPOINTS)).hasMillis(250);
  }

  @ParameterizedTest
  @CsvSource({
    "execution.checkpointing.unaligned.enabled, true",
    "execution.checkpointing.mode, AT_LEAST_ONCE",
    "execution.runtime-mode, BATCH",
    "execution.state-recovery.ignore-unclaimed-state, true",
    "pipeline.max-parallelism, 128",
    "execution.checkpointing.max-concurrent-checkpoints, 2"
  })
  void aSettingThatBreaksTheGuaranteesIsRefusedByName(String key, String value) throws IOException {
    Plan plan = load("user: me").plan();
    assertThatThrownBy(
            () -> ClusterSettings.complete(Configuration.fromMap(Map.of(key, value)), plan))
        .hasMessageStartingWith("`" + key + "` must be");
  }

  @Test
  void leavingStateOutIsRefusedInEachSpelling() throws Exception {
    Plan plan = load("user: me").plan();
    Configuration fromTheFlag = new Configuration();
    String[] words = {"--fromSavepoint", "file:/saved", "--allowNonRestoredState", "job.jar"};
    ProgramOptions.create(
            CliFrontendParser.parse(CliFrontendParser.getRunCommandOptions(), words, true))
        .applyToConfiguration(fromTheFlag);
    Configuration older =
        Configuration.fromMap(Map.of("execution.savepoint.ignore-unclaimed-state", "true"));

    for (Configuration cluster : List.of(fromTheFlag, older)) {
      assertThatThrownBy(() -> ClusterSettings.complete(cluster, plan))
          .hasMessageContainingAll("ignore-unclaimed-state", "--allowNonRestoredState");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "password: hunter2",
        "properties: {options: 'password=hunter2'}",
        "properties: {ssl.key.password: hunter2}"
      })
  void aSecretThatWouldBeInTheJobGraphIsRefused(String secret) {
    assertThatThrownBy(() -> load(secret))
        .hasMessageContaining("`db` has a secret written out")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void theStoreIsPostgresqlWithoutAPassword() {
    assertThat(JobArguments.parse(List.of("--tenant=east", "t.yaml"), STORE, Clock.systemUTC()))
        .isEqualTo(new JobArguments("t.yaml", new StoreAddress(STORE, "east", Clock.systemUTC())));
    assertThatThrownBy(
            () ->
                JobArguments.parse(
                    List.of("t.yaml", "--store", STORE + "&password=hunter2"),
                    null,
                    Clock.systemUTC()))
        .hasMessageContaining("PGPASSWORD")
        .hasMessageNotContaining("hunter2");
    assertThatThrownBy(
            () ->
                JobArguments.parse(
                    List.of("t.yaml", "--store", "jdbc:sqlite:a.db"), null, Clock.systemUTC()))
        .hasMessageContaining("must be PostgreSQL");
    assertThatThrownBy(() -> JobArguments.parse(List.of("t.yaml"), null, Clock.systemUTC()))
        .hasMessageContaining("--store");
  }

  private DefinitionFile load(String login) throws IOException {
    Files.writeString(
        folder.resolve("connections.yaml"), "db: {jdbc: 'jdbc:postgresql://db/x', " + login + "}");
    return SubmittedDefinition.load(
            Files.writeString(folder.resolve("t.yaml"), DEFINITION).toUri().toString(),
            Connectors.installed())
        .get(0);
  }
}
