package dev.composite.host.local;

import dev.composite.flink.LocalCluster;
import dev.composite.flink.RunningJob;
import dev.composite.job.CompositeJob;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import org.apache.flink.configuration.Configuration;
import org.jspecify.annotations.Nullable;

/** This process's Flink cluster, which starts with its first job, and its scratch folder. */
public final class EmbeddedFlink implements AutoCloseable {
  private final Home home;
  private final int parallelism;
  private final @Nullable LocalCluster shared;
  private @Nullable Scratch scratch;
  private @Nullable LocalCluster cluster;

  /** Given a cluster that others use too, it starts none of its own. */
  public EmbeddedFlink(Home home, int parallelism, @Nullable LocalCluster shared) {
    this.shared = shared;
    cluster = shared;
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

  public synchronized RunningJob submit(
      CompositeJob job, Configuration settings, Optional<Path> checkpoint) throws Exception {
    if (cluster == null) {
      cluster = new LocalCluster(scratchFolder());
    }
    return cluster.submit(job.assemble(settings), checkpoint);
  }

  @Override
  public synchronized void close() throws IOException, ExecutionException {
    try (Scratch removed = scratch) {
      if (cluster != null && shared == null) {
        cluster.close();
      }
    }
  }
}
