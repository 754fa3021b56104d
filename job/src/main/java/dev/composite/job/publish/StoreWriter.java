package dev.composite.job.publish;

import static java.util.Objects.requireNonNull;

import dev.composite.config.plan.Plan;
import dev.composite.flink.FlinkFailures;
import dev.composite.flink.OneInputOperator;
import dev.composite.job.poll.ReadOptions;
import dev.composite.operators.gate.Verdict;
import dev.composite.operators.runtime.Initializer;
import dev.composite.store.Catalog;
import dev.composite.store.FencedException;
import dev.composite.store.JobScope;
import dev.composite.store.Store;
import dev.composite.store.StoredComposite;
import dev.composite.store.log.SealedSegment;
import dev.composite.store.publish.Publisher;
import dev.composite.store.publish.Retention;
import dev.composite.store.rows.Fold;
import dev.composite.store.sources.Snapshots;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.jspecify.annotations.Nullable;

/**
 * Commits each window to the store when its verdict comes, and emits the table's version after
 * each, even one that changed nothing, for the targets to go on from. It is one task, since a
 * version is one transaction. That only names the segments which the {@link Gate}'s subtasks have
 * appended.
 */
public final class StoreWriter extends OneInputOperator<WindowPart, LatestVersion> {
  private static final long serialVersionUID = 1;
  private static final Duration BETWEEN_PURGES = Duration.ofHours(1);
  private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(2);

  private final ReadOptions options;
  private final Plan plan;

  private transient @Nullable Store store;
  private transient Publisher publisher;
  private transient Instant nextPurge;
  private transient TableMetrics tableMetrics;
  private transient WindowLog windowLog;

  private transient @Nullable ClusterLease lease;
  private transient UncommittedSegments segments;
  private transient @Nullable Folder folder;
  private transient boolean isQuiet;
  private transient @Nullable Verdict verdictOfBuild;
  private transient RestoreGuard restoreGuard;

  public StoreWriter(ReadOptions options, Plan plan) {
    this.options = options;
    this.plan = plan;
  }

  @Override
  @Initializer
  public void initializeState(StateInitializationContext context) throws Exception {
    super.initializeState(context);
    segments = new UncommittedSegments(context);
    nextPurge = Instant.MIN;
    store = options.openStore();
    JobScope job = job();
    if (options.isOnCluster() && options.store().file().isEmpty()) {
      lease = new ClusterLease(options.store(), job);
    }
    try {
      restoreGuard = new RestoreGuard(operatorContext(), context, job, plan, segments);
      // A JobManager that takes over counts the attempts from zero again.
      if (operatorContext().task().getAttemptNumber() > 0
          || !job.read((handle, table) -> table.loading())) {
        job.noteRestart();
      }
      publisher = new Publisher(store, plan.id(), options.runId());
      segments.list().forEach(publisher::expect);
      if (lease != null) {
        // From now on, a table without the lease is one whose job has stopped.
        lease.renew(publisher.stored());
        job.setFollowed(true);
      }
    } catch (FencedException fenced) {
      throw FlinkFailures.unrecoverable(fenced);
    }
    windowLog = new WindowLog(plan.id(), store, publisher);
    tableMetrics = new TableMetrics(plan, store, getMetricGroup());
    tableMetrics.refresh(publisher, publisher.stored());
    if (!isBuild()) {
      folder = new Folder(job, options::openStore, operatorContext()::failTask);
    }
  }

  /** By the clock, since an idle job has few windows. */
  @Override
  public void open() throws Exception {
    super.open();
    operatorContext().every(BETWEEN_LOOKS, this::look);
  }

  private void look() {
    if (lease != null) {
      lease.renew(publisher.stored());
    }
    Fencing.stopIfFenced(this::tend);
  }

  @Override
  protected void process(WindowPart part) {
    Fencing.stopIfFenced(() -> take(part));
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    super.snapshotState(context);
    segments.cutAt(context.getCheckpointId());
    segments.snapshot();
    restoreGuard.remember(publisher.mark());
  }

  /**
   * A build's verdict may overtake its segments. Its rows are folded while its targets are written.
   */
  @Override
  public void finish() {
    Verdict verdict = verdictOfBuild;
    if (verdict != null) {
      segments.cutAt(verdict.cut());
      Fencing.stopIfFenced(
          () -> {
            commit(verdict);
            if (publisher.heldRows() > 0 || !verdict.releasesFindings()) {
              job().update(Catalog::dropHeld);
            }
            new Fold(job().store(), plan.id()).level();
            new Retention(job()).apply();
          });
    }
  }

  @Override
  public void close() throws Exception {
    super.close();
    if (folder != null) {
      folder.close();
    }
    if (store != null) {
      store.close();
    }
    if (lease != null) {
      lease.close();
    }
  }

  private void take(WindowPart part) {
    if (part instanceof WindowPart.Sealed arrived) {
      SealedSegment sealed = arrived.segment();
      publisher.expect(sealed);
      segments.add(sealed.isTooLargeToCarry() ? sealed.appendTo(job()) : sealed);
    } else if (part instanceof WindowPart.Decided decided && isBuild()) {
      verdictOfBuild = decided.verdict();
    } else if (part instanceof WindowPart.Decided decided) {
      commit(decided.verdict());
    }
  }

  private void commit(Verdict verdict) {
    Publisher.Window window =
        new Publisher.Window(
            verdict.cut(),
            verdict.releasesRows(),
            verdict.releasesFindings(),
            verdict.state(),
            verdict.outcome(),
            !verdict.replayed());
    List<SealedSegment> arrived = segments.takeUpTo(verdict.cut());
    isQuiet = arrived.isEmpty();
    if (publisher.commit(window, arrived) && !options.isPreview()) {
      windowLog.committed(window.cut());
    }
    // Until the job has caught up, a store that was restored may be older than its targets.
    if (!publisher.stored().loading() && !publisher.stored().isSuccessor()) {
      emit(new LatestVersion(publisher.version(), operatorContext().operatorId()));
    }
    if (!isBuild()) {
      tend();
    }
    Clock clock = options.clock();
    if (clock.instant().isAfter(nextPurge)) {
      new Snapshots(job().store(), clock).purge();
      nextPurge = clock.instant().plus(BETWEEN_PURGES);
    }
  }

  private void tend() {
    StoredComposite table = publisher.reread();
    tableMetrics.refresh(publisher, table);
    if (folder != null && !table.isSuccessor()) {
      folder.tend(table, isQuiet);
    }
  }

  private boolean isBuild() {
    return options.boundedness() == Boundedness.BOUNDED;
  }

  private JobScope job() {
    return new JobScope(requireNonNull(store), plan.id(), options.runId());
  }
}
