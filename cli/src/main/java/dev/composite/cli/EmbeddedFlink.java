package dev.composite.cli;

import dev.composite.cli.process.Home;
import dev.composite.cli.process.Scratch;
import dev.composite.job.CompositeJob;
import dev.composite.job.local.LocalCluster;
import dev.composite.job.local.RunningJob;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import org.apache.flink.configuration.Configuration;
import org.jspecify.annotations.Nullable;

/** This process's Flink cluster, which starts with its first job, and its scratch folder. */
final class EmbeddedFlink implements AutoCloseable {
  private final Home home;
  private final int parallelism;
  private @Nullable Scratch scratch;
  private @Nullable LocalCluster cluster;

  EmbeddedFlink(Home home, int parallelism) {
    this.home = home;
    this.parallelism = parallelism;
  }

  int parallelism() {
    return parallelism;
  }

  /** It is removed when the command ends or, after a kill, by the next command. */
  synchronized Path scratchFolder() throws IOException, InterruptedException {
    if (scratch == null) {
      scratch = Scratch.create(home.scratchRoot());
    }
    return scratch.folder();
  }

  synchronized RunningJob submit(
      CompositeJob job, Configuration settings, Optional<Path> checkpoint) throws Exception {
    if (cluster == null) {
      cluster = new LocalCluster(scratchFolder());
    }
    return cluster.submit(job.assemble(settings), checkpoint);
  }

  @Override
  public synchronized void close() throws IOException, ExecutionException {
    try (Scratch removed = scratch) {
      if (cluster != null) {
        cluster.close();
      }
    }
  }
}
