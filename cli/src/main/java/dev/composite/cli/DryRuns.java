package dev.composite.cli;

import dev.composite.cli.process.CommandFailure;
import dev.composite.cli.process.ExitStatus;
import dev.composite.cli.process.Logging;
import dev.composite.config.plan.Plan;
import dev.composite.host.local.EmbeddedFlink;
import dev.composite.host.local.Home;
import dev.composite.host.local.RunningJob;
import dev.composite.job.CompositeJob;
import dev.composite.job.JobSettings;
import dev.composite.job.poll.ReadOptions;
import dev.composite.operators.runtime.Tuning;
import dev.composite.store.Store;
import dev.composite.store.StoreAddress;
import dev.composite.store.preview.DryRun;
import dev.composite.store.preview.Preview;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.function.BooleanSupplier;
import org.apache.flink.util.FileUtils;

/**
 * Runs a composite's own job into a store that is thrown away. It takes no lock, so it works beside
 * a running job.
 */
record DryRuns(Home home, EmbeddedFlink flink, BooleanSupplier isStopped) {
  private static final Duration GLANCE = Duration.ofMillis(100);
  private static final String LINEAGE = "preview";

  /** Takes what it needs from a job that has ended, before the store goes. */
  interface Conclusion<T> {
    T draw(DryRun run, RunningJob job) throws Exception;
  }

  Preview preview(Plan plan) throws Exception {
    return run(plan, (run, job) -> run.conclude());
  }

  <T> T run(Plan plan, Conclusion<T> conclusion) throws Exception {
    return run(plan, home.hasStore(), conclusion);
  }

  /** As if nothing had ever been stored. */
  <T> T runAlone(Plan plan, Conclusion<T> conclusion) throws Exception {
    return run(plan, false, conclusion);
  }

  private <T> T run(Plan plan, boolean seesTheStore, Conclusion<T> conclusion) throws Exception {
    Path folder = flink.scratchFolder().resolve("preview-" + UUID.randomUUID());
    StoreAddress scratchAddress =
        StoreAddress.ofFile(
            folder.resolve("scratch.db"), home.store().tenant(), home.store().clock());
    StoreAddress realAddress =
        seesTheStore
            ? home.store()
            : StoreAddress.ofFile(
                folder.resolve("empty.db"), home.store().tenant(), home.store().clock());
    try (Store scratch = Store.open(scratchAddress);
        Store real = Store.open(realAddress)) {
      DryRun dryRun = new DryRun(plan, real, scratch);
      dryRun.prepare(LINEAGE);
      CompositeJob job =
          new CompositeJob(
              plan.forPreview(),
              ReadOptions.forPreview(scratchAddress, realAddress),
              LINEAGE,
              Tuning.DEFAULT);
      RunningJob running =
          flink.submit(job, JobSettings.forBuild(plan, flink.parallelism()), Optional.empty());
      await(running, plan.id());
      return conclusion.draw(dryRun, running);
    } finally {
      FileUtils.deleteDirectoryQuietly(folder.toFile());
    }
  }

  private void await(RunningJob job, String id) throws InterruptedException, ExecutionException {
    while (!job.awaitEnd(GLANCE)) {
      if (isStopped.getAsBoolean()) {
        job.stop();
        throw new CommandFailure("The preview of " + id + " was stopped.", ExitStatus.INTERRUPTED);
      }
    }
    Optional<Throwable> failure = job.failure();
    if (failure.isPresent()) {
      throw CommandFailure.failed(
          "The preview of %s failed. Nothing has changed. %s"
              .formatted(id, Logging.explain(failure.get())));
    }
  }
}
