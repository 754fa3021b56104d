package dev.composite.flink;

import org.apache.flink.client.deployment.application.executors.EmbeddedExecutor;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.configuration.HighAvailabilityOptions;
import org.apache.flink.configuration.PipelineOptionsInternal;
import org.apache.flink.configuration.ReadableConfig;

/** Tells how the jar's main class is being run. */
public final class ApplicationMode {
  private ApplicationMode() {}

  /**
   * A JobManager that takes over recovers the job's stored graph and runs {@code main} again. Flink
   * ignores the graph that it makes then, but an exception would end the JobManager, and each one
   * after it, over a definition that the job does not even use.
   */
  public static boolean mayHaveARecoveredJob(ReadableConfig cluster) {
    return EmbeddedExecutor.NAME.equals(cluster.get(DeploymentOptions.TARGET))
        && cluster.getOptional(PipelineOptionsInternal.PIPELINE_FIXED_JOB_ID).isPresent()
        && !cluster.get(HighAvailabilityOptions.HA_MODE).equalsIgnoreCase("none");
  }
}
