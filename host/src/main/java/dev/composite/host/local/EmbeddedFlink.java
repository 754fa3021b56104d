package dev.composite.host.local;

import static java.util.Objects.requireNonNull;

import dev.composite.flink.LocalCluster;
import dev.composite.flink.RunningJob;
import dev.composite.job.CompositeJob;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.apache.commons.lang3.function.Failable;
import org.apache.commons.lang3.function.FailableFunction;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.jspecify.annotations.Nullable;

/** This process's Flink cluster, which starts for its first job, and its scratch folder. */
public final class EmbeddedFlink implements AutoCloseable {
  private final Home home;
  private final int parallelism;
  private final @Nullable LocalCluster shared;
  private @Nullable Scratch scratch;
  private @Nullable CompletableFuture<LocalCluster> own;

  /** Given a cluster that others use too, it starts none of its own. */
  public EmbeddedFlink(Home home, int parallelism, @Nullable LocalCluster shared) {
    this.shared = shared;
    this.home = home;
    this.parallelism = parallelism;
  }

  public int parallelism() {
    return parallelism;
  }

  /** It is removed when the command ends or, after a kill, by the next command. */
  public synchronized Path scratchFolder() throws IOException, InterruptedException {
    if (scratch == null) {
      scratch = Scratch.create(home.scratchRoot());
    }
    return scratch.folder();
  }

  /**
   * Has the cluster start on a thread of its own, while the caller prepares its job. No two jobs
   * may then run at once.
   */
  public synchronized void startForOneJobAtATime() throws IOException, InterruptedException {
    start(folder -> LocalCluster.forOneJob(folder, parallelism));
  }

  public synchronized RunningJob submit(
      CompositeJob job, Configuration settings, Optional<Path> checkpoint) throws Exception {
    StreamExecutionEnvironment environment = job.assemble(settings);
    start(LocalCluster::new);
    return (shared != null ? shared : requireNonNull(own).get()).submit(environment, checkpoint);
  }

  @Override
  public synchronized void close() throws IOException, ExecutionException {
    try (Scratch removed = scratch;
        LocalCluster closed = started()) {
      own = null;
    }
  }

  private void start(FailableFunction<Path, LocalCluster, Exception> cluster)
      throws IOException, InterruptedException {
    if (shared == null && (own == null || own.isCompletedExceptionally())) {
      Path folder = scratchFolder();
      own =
          CompletableFuture.supplyAsync(
              Failable.asSupplier(() -> cluster.apply(folder)),
              work -> new Thread(work, "start Flink").start());
    }
  }

  /** Waits for its start. Null if that has failed. */
  private @Nullable LocalCluster started() {
    return own == null ? null : own.handle((cluster, failure) -> cluster).join();
  }
}
