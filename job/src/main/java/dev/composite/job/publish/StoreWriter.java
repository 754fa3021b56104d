package dev.composite.job.publish;

import static java.util.Objects.requireNonNull;

import dev.composite.config.plan.Plan;
import dev.composite.flink.FlinkFailures;
import dev.composite.flink.OneInputOperator;
import dev.composite.job.poll.ReadOptions;
import dev.composite.operators.flow.Update;
import dev.composite.operators.gate.Release;
import dev.composite.operators.gate.Verdict;
import dev.composite.operators.runtime.Initializer;
import dev.composite.spi.Shards;
import dev.composite.store.FencedException;
import dev.composite.store.JobScope;
import dev.composite.store.Store;
import dev.composite.store.access.Lease;
import dev.composite.store.publish.Publisher;
import dev.composite.store.sources.Snapshots;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.jspecify.annotations.Nullable;

/**
 * Commits each released window to the store, once every subtask of the gate has sent its part, and
 * emits the table's version after each, even one that changed nothing, for the targets to go on
 * from. It is one task, since a version is one transaction; its {@link Shards} do the work at once.
 */
public final class StoreWriter extends OneInputOperator<Release, Long> {
  private static final long serialVersionUID = 1;
  private static final Duration BETWEEN_PURGES = Duration.ofHours(1);
  private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(2);

  private final ReadOptions options;
  private final Plan plan;

  private final int parallelism;

  private transient @Nullable Store store;
  private transient Publisher publisher;
  private transient Instant nextPurge;
  private transient TableMetrics tableMetrics;
  private transient WindowLog windowLog;

  /**
   * Tells commands on any machine that a cluster's job keeps the table. Jobs themselves go by the
   * fence, so a later submission needs no lease to take over.
   */
  private transient @Nullable Lease lease;

  private transient Map<Long, Integer> endsByCut;
  private transient RestoreGuard restoreGuard;

  public StoreWriter(ReadOptions options, Plan plan, int parallelism) {
    this.options = options;
    this.plan = plan;

    this.parallelism = parallelism;
  }

  @Override
  @Initializer
  public void initializeState(StateInitializationContext context) throws Exception {
    super.initializeState(context);

    endsByCut = new HashMap<>();
    nextPurge = Instant.MIN;
    store = options.openStore();
    JobScope job = new JobScope(store, plan.id(), options.runId());
    if (options.isOnCluster() && options.store().file().isEmpty()) {
      lease = new Lease(options.store(), plan.id());
    }
    try {
      restoreGuard = new RestoreGuard(operatorContext(), context, job, plan);
      // A JobManager that takes over counts the attempts from zero again.
      if (operatorContext().task().getAttemptNumber() > 0
          || !job.read((handle, table) -> table.loading())) {
        job.noteRestart();
      }
      publisher = new Publisher(store, plan.id(), options.runId(), new Shards(parallelism));
      if (lease != null) {
        // From now on, a table without the lease is one whose job has stopped.
        lease.take(Lease.LeaseUse.RUN);
        job.setFollowed(true);
      }
    } catch (FencedException fenced) {
      throw FlinkFailures.unrecoverable(fenced);
    }
    windowLog = new WindowLog(plan.id(), store, publisher);
    tableMetrics = new TableMetrics(plan, store, getMetricGroup());
    tableMetrics.refresh(publisher);
  }

  /** By the clock, since an idle job has few windows. */
  @Override
  public void open() throws Exception {
    super.open();
    operatorContext().every(BETWEEN_LOOKS, this::look);
  }

  private void look() {
    if (lease != null) {
      lease.take(Lease.LeaseUse.RUN);
    }
    Fencing.stopIfFenced(() -> tableMetrics.refresh(publisher));
  }

  @Override
  protected void process(Release release) {
    Fencing.stopIfFenced(() -> take(release));
  }

  private void take(Release release) {
    if (release instanceof Release.Updates batch) {
      batch.forEach(update -> put(batch.cut(), update));
    } else if (release instanceof Release.HeldSample sample) {
      sample
          .held()
          .forEach(row -> publisher.sampleRow(row.key(), row.isRemoval() ? null : row.row()));
    } else if (release instanceof Release.End end) {
      countEnd(end);
    }
  }

  /** The gate has forgotten what it sent before this barrier, so the store must have it. */
  @Override
  public void prepareSnapshotPreBarrier(long checkpointId) {
    Fencing.stopIfFenced(publisher::stage);
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    super.snapshotState(context);
    restoreGuard.remember(publisher.mark());
  }

  @Override
  public void close() throws Exception {
    super.close();
    if (store != null) {
      store.close();
    }
    if (lease != null) {
      lease.close();
    }
  }

  private void put(long cut, Update update) {
    switch (update.channel()) {
      case ROWS -> publisher.putRow(cut, update.key(), update.isRemoval() ? null : update.row());
      case FINDINGS ->
          publisher.putFinding(cut, update.key(), update.isRemoval() ? null : update.finding());
    }
  }

  private void countEnd(Release.End end) {
    Verdict verdict = end.verdict();
    if (endsByCut.merge(verdict.cut(), 1, Integer::sum) < end.subtasks()) {
      return;
    }
    endsByCut.remove(verdict.cut());
    Publisher.Window window =
        new Publisher.Window(
            verdict.cut(),
            verdict.rows().releases(),
            verdict.findings().releases(),
            verdict.state(),
            verdict.outcome(),
            !verdict.replayed());
    if (publisher.commit(window) && !options.isPreview()) {
      windowLog.committed(window.cut());
    }
    // Until the job has caught up, a store that was restored may be older than its targets.
    if (!publisher.stored().loading()) {
      emit(publisher.version());
    }
    tableMetrics.refresh(publisher);
    Clock clock = requireNonNull(store).clock();
    if (clock.instant().isAfter(nextPurge)) {
      new Snapshots(store, clock).purge();
      nextPurge = clock.instant().plus(BETWEEN_PURGES);
    }
  }
}
