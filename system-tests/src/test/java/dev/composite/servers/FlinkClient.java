package dev.composite.servers;

import dev.composite.job.cluster.ClusterJob;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import org.apache.flink.api.common.JobID;
import org.apache.flink.client.deployment.executors.RemoteExecutor;
import org.apache.flink.client.program.StreamContextEnvironment;
import org.apache.flink.client.program.rest.RestClusterClient;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.core.execution.DefaultExecutorServiceLoader;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.util.TemporaryClassLoaderContext;

/**
 * Does in this process what the {@code flink} command does in one of its own, for a cluster that
 * runs one job at a time.
 */
public final class FlinkClient implements AutoCloseable {
  private final Configuration cluster;
  private final Path jar;
  private final URLClassLoader loader;

  FlinkClient(Configuration cluster, Path jar) throws IOException {
    this.cluster = cluster;
    this.jar = jar;
    loader = new URLClassLoader(new URL[] {jar.toUri().toURL()}, new LibrariesOnly());
  }

  /** As {@code flink run -d}. The savepoint may be null. */
  public void run(int parallelism, String savepoint, String... arguments) throws Exception {
    Configuration settings =
        new Configuration(cluster)
            .set(DeploymentOptions.TARGET, RemoteExecutor.NAME)
            .set(DeploymentOptions.ATTACHED, false)
            .set(PipelineOptions.JARS, List.of(jar.toUri().toString()))
            .set(CoreOptions.DEFAULT_PARALLELISM, parallelism);
    if (savepoint != null) {
      settings.set(StateRecoveryOptions.SAVEPOINT_PATH, savepoint);
    }
    StreamContextEnvironment.setAsContext(
        new DefaultExecutorServiceLoader(), settings, loader, false, true);
    try (TemporaryClassLoaderContext context = TemporaryClassLoaderContext.of(loader)) {
      loader
          .loadClass(ClusterJob.class.getName())
          .getMethod("main", String[].class)
          .invoke(null, (Object) arguments);
    } finally {
      StreamContextEnvironment.unsetAsContext();
    }
  }

  public JobID job() throws Exception {
    try (RestClusterClient<String> rest = connect()) {
      return rest.listJobs().get().stream()
          .filter(job -> !job.getJobState().isTerminalState())
          .findFirst()
          .orElseThrow()
          .getJobId();
    }
  }

  /** Returns the savepoint's location, once the job has ended. */
  public String stop() throws Exception {
    JobID job = job();
    try (RestClusterClient<String> rest = connect()) {
      String savepoint =
          rest.stopWithSavepoint(job, false, null, SavepointFormatType.DEFAULT).get();
      rest.requestJobResult(job).get();
      return savepoint;
    }
  }

  /** Returns once the job has ended. */
  public void cancel() throws Exception {
    JobID job = job();
    try (RestClusterClient<String> rest = connect()) {
      rest.cancel(job).get();
      rest.requestJobResult(job).get();
    }
  }

  @Override
  public void close() throws IOException {
    loader.close();
  }

  private RestClusterClient<String> connect() throws Exception {
    return new RestClusterClient<>(cluster, "standalone");
  }

  /** Leaves our own code to the jar, or a plan would name the connectors that only tests have. */
  private static final class LibrariesOnly extends ClassLoader {
    private static final String OURS = "dev.composite.";

    LibrariesOnly() {
      super(FlinkClient.class.getClassLoader());
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
      if (name.startsWith(OURS)) {
        throw new ClassNotFoundException(name);
      }
      return super.loadClass(name, resolve);
    }

    @Override
    public Enumeration<URL> getResources(String name) throws IOException {
      return name.contains(OURS) ? Collections.emptyEnumeration() : super.getResources(name);
    }
  }
}
