package dev.composite.job.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.JobID;
import org.apache.flink.client.deployment.application.ApplicationDispatcherBootstrap;
import org.apache.flink.client.program.PackagedProgram;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.PipelineOptionsInternal;
import org.apache.flink.runtime.dispatcher.DispatcherGateway;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.concurrent.ScheduledExecutorServiceAdapter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Flink's own start of an application runs {@code main}, as a new JobManager does. The dispatcher
 * only notes what it is first asked for.
 */
class FailoverTest {
  private static final JobID JOB = new JobID(1, 1);
  private static final String EDITED =
      "id: t\nsources: [{alias: s, file: new.csv}]\ncolumns: all\n";

  @TempDir private Path folder;

  @ParameterizedTest
  @ValueSource(strings = {EDITED, EDITED + "rebuild: on-demand", "{{{"})
  void aRecoveredJobGoesOnWhateverHasBecomeOfItsDefinition(String yaml) throws Exception {
    assertThat(start(yaml, "zookeeper", List.of(JOB))).isEqualTo("requestJobStatus of " + JOB);
  }

  @Test
  void withoutARecoveredJobARefusalStillFailsTheApplication() throws Exception {
    assertThat(start("{{{", "zookeeper", List.of())).contains("no execute() calls");
    assertThat(start("{{{", "NONE", List.of())).contains("t.yaml:1: INVALID_YAML");
  }

  /** Returns the first call to the dispatcher, or the error that ends the JobManager. */
  private String start(String yaml, String highAvailability, List<JobID> recovered)
      throws Exception {
    CompletableFuture<String> outcome = new CompletableFuture<>();
    DispatcherGateway dispatcher =
        (DispatcherGateway)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {DispatcherGateway.class},
                (proxy, method, arguments) -> {
                  outcome.complete(method.getName() + " of " + arguments[0]);
                  return new CompletableFuture<>();
                });
    Configuration cluster =
        Configuration.fromMap(
                Map.of("execution.target", "embedded", "high-availability.type", highAvailability))
            .set(PipelineOptionsInternal.PIPELINE_FIXED_JOB_ID, JOB.toHexString());
    String definition = Files.writeString(folder.resolve("t.yaml"), yaml).toString();
    ScheduledExecutorService executor = Executors.newSingleThreadScheduledExecutor();
    try (PackagedProgram program =
        PackagedProgram.newBuilder()
            .setEntryPointClassName(ClusterJob.class.getName())
            .setArguments(definition, "--store", "jdbc:postgresql://127.0.0.1:1/store")
            .build()) {
      ApplicationDispatcherBootstrap bootstrap =
          new ApplicationDispatcherBootstrap(
              program,
              recovered,
              cluster,
              dispatcher,
              new ScheduledExecutorServiceAdapter(executor),
              fatal -> outcome.complete(ExceptionUtils.stringifyException(fatal)));
      String first = outcome.get(2, TimeUnit.MINUTES);
      bootstrap.stop();
      return first;
    } finally {
      executor.shutdownNow();
    }
  }
}
