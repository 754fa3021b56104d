package dev.composite.flink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.testkit.Patience;
import dev.composite.testkit.SharedCluster;
import java.util.Optional;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.Test;

class RunningJobIT {
  @Test
  void aJobThatRestartsSaysWhy() throws Exception {
    StreamExecutionEnvironment environment =
        new StreamExecutionEnvironment(
            new Configuration().set(RestartStrategyOptions.RESTART_STRATEGY, "exponential-delay"));
    environment.setParallelism(1).fromData(0).map(divisor -> 1 / divisor);
    RunningJob job = SharedCluster.get().submit(environment, Optional.empty());
    try {
      Patience.waitUntil("it has restarted").until(() -> job.newFailure().isPresent());

      assertThat(job.failure().orElseThrow()).hasStackTraceContaining("by zero");
    } finally {
      job.stop();
    }
  }
}
