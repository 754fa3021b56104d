package dev.composite.cli;

import static java.util.Objects.requireNonNull;

import dev.composite.cli.process.Home;
import dev.composite.cli.process.Scratch;
import dev.composite.config.plan.Plan;
import dev.composite.config.plan.Target;
import dev.composite.config.workspace.DefinitionFile;
import dev.composite.connectors.poll.ReadOptions;
import dev.composite.job.CompositeJob;
import dev.composite.job.JobSettings;
import dev.composite.job.local.Checkpoints;
import dev.composite.job.local.LocalCluster;
import dev.composite.job.local.RunningJob;
import dev.composite.operators.runtime.Tuning;
import dev.composite.store.Store;
import dev.composite.store.StoredComposite;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.configuration.Configuration;
import org.jspecify.annotations.Nullable;

/** Starts composites' jobs, on an embedded Flink cluster that starts with the first of them. */
final class Engine implements AutoCloseable {
  static final int MOST_PARALLELISM = 16;

  record Started(RunningJob job, boolean resumed) {}

  private final Home home;
  private final Store store;
  private final int parallelism;
  private @Nullable Scratch scratch;
  private @Nullable LocalCluster cluster;

  Engine(Home home, Store store, int parallelism) {
    this.home = home;
    this.store = store;
    this.parallelism = parallelism;
  }

  /** The caller holds the composite's lock. */
  RunningJob build(DefinitionFile file, boolean fresh) throws Exception {
    Plan plan = requireNonNull(file.plan());
    ReadOptions reading = new ReadOptions(home.store(), Boundedness.BOUNDED, fresh);
    return submit(
        file, reading, newLineage(plan), JobSettings.forBuild(plan, parallelism), Optional.empty());
  }

  /**
   * Resumes if the plan is the one that was checkpointed, and otherwise rebuilds. The caller holds
   * the lock.
   */
  Started follow(DefinitionFile file) throws Exception {
    Plan plan = requireNonNull(file.plan());
    Checkpoints checkpoints = home.checkpoints(plan.id());
    Optional<StoredComposite> stored = store.catalog().find(plan.id());
    Optional<Path> checkpoint =
        stored.isPresent() ? checkpoints.resumable(stored.get(), plan) : Optional.empty();
    String lineage =
        checkpoint.isPresent() ? stored.orElseThrow().lineage().id() : newLineage(plan);
    ReadOptions reading = new ReadOptions(home.store(), Boundedness.CONTINUOUS_UNBOUNDED, false);
    Configuration settings = JobSettings.forRun(plan, parallelism, checkpoints.folderOf(lineage));
    return new Started(
        submit(file, reading, lineage, settings, checkpoint), checkpoint.isPresent());
  }

  @Override
  public void close() throws IOException, ExecutionException {
    try (Scratch removed = scratch) {
      if (cluster != null) {
        cluster.close();
      }
    }
  }

  private String newLineage(Plan plan) throws IOException {
    home.checkpoints(plan.id()).deleteAll();
    return UUID.randomUUID().toString();
  }

  private RunningJob submit(
      DefinitionFile file,
      ReadOptions reading,
      String lineage,
      Configuration settings,
      Optional<Path> checkpoint)
      throws Exception {
    Plan plan = requireNonNull(file.plan());
    store
        .catalog()
        .startJob(
            plan.id(),
            file.fileName(),
            plan.fingerprint(),
            lineage,
            plan.targets().stream().map(Target::label).toList());
    if (cluster == null) {
      scratch = Scratch.create(home.scratchRoot());
      cluster = new LocalCluster(scratch.folder());
    }
    return cluster.submit(
        new CompositeJob(plan, reading, lineage, Tuning.DEFAULT).assemble(settings), checkpoint);
  }
}
