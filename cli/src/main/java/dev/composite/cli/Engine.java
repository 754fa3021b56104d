package dev.composite.cli;

import static java.util.Objects.requireNonNull;

import dev.composite.cli.process.Home;
import dev.composite.config.plan.Plan;
import dev.composite.config.workspace.DefinitionFile;
import dev.composite.connectors.poll.ReadOptions;
import dev.composite.job.CompositeJob;
import dev.composite.job.JobSettings;
import dev.composite.job.local.Checkpoints;
import dev.composite.job.local.RunningJob;
import dev.composite.operators.runtime.Tuning;
import dev.composite.store.Store;
import dev.composite.store.StoredComposite;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.UUID;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.configuration.Configuration;

/** Starts composites' jobs, and records their start in the store. */
final class Engine {

  record Started(RunningJob job, boolean resumed) {}

  private final Home home;
  private final Store store;
  private final EmbeddedFlink flink;

  Engine(Home home, Store store, EmbeddedFlink flink) {
    this.home = home;
    this.store = store;
    this.flink = flink;
  }

  /** The caller holds the composite's lock. */
  RunningJob build(DefinitionFile file, ReadOptions.Freshness freshness) throws Exception {
    Plan plan = requireNonNull(file.plan());
    ReadOptions reading = new ReadOptions(home.store(), Boundedness.BOUNDED, freshness);
    return submit(
        file,
        reading,
        newLineage(plan),
        JobSettings.forBuild(plan, flink.parallelism()),
        Optional.empty());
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
    ReadOptions reading =
        new ReadOptions(
            home.store(), Boundedness.CONTINUOUS_UNBOUNDED, ReadOptions.Freshness.CURRENT);
    Configuration settings =
        JobSettings.forRun(plan, flink.parallelism(), checkpoints.folderOf(lineage));
    return new Started(
        submit(file, reading, lineage, settings, checkpoint), checkpoint.isPresent());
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
        .startJob(plan.id(), file.fileName(), plan.fingerprint(), lineage, plan.targetLabels());
    return flink.submit(
        new CompositeJob(plan, reading, lineage, Tuning.DEFAULT), settings, checkpoint);
  }
}
