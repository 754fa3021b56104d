package dev.composite.store.activity;

import dev.composite.config.plan.Plan;
import dev.composite.config.table.Status;
import dev.composite.config.workspace.Workspace;
import dev.composite.store.Store;
import dev.composite.store.StoredComposite;
import dev.composite.store.delivery.TargetLedger;
import dev.composite.store.reviews.Review;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A table's activity as it stands now. The store knows only what the last job did; this adds what
 * follows from the definitions as they are, the composites upstream, and whether a job is at work.
 */
public final class WorkspaceActivity {
  private final Store store;
  private final ActivityReader reader;
  private final Workspace workspace;
  private final Jobs jobs;

  public WorkspaceActivity(Store store, Workspace workspace, Jobs jobs) {
    this.store = store;
    this.reader = new ActivityReader(store);
    this.workspace = workspace;
    this.jobs = jobs;
  }

  public Activity read(String id) {
    return inContext(id, reader.read(id));
  }

  /** Quicker, for those who want only the counts. */
  public Activity readWithoutSamples(String id) {
    return inContext(id, reader.readWithoutSamples(id));
  }

  private Activity inContext(String id, Activity stored) {
    boolean running = isRunning(id, stored);
    List<Staleness> staleness = new ArrayList<>();
    ownCause(id, stored, running).ifPresent(cause -> staleness.add(new Staleness(cause, id)));
    addUpstream(id, new HashSet<>(Set.of(id)), staleness);
    Activity activity = stored.inContext(running, staleness);
    return jobs.failure(id).map(activity::withFailingJob).orElse(activity);
  }

  /** Asking costs a connection to the store, so it is left out where the answer changes nothing. */
  private boolean isRunning(String id, Activity activity) {
    return (activity.loading() || activity.status() != Status.UP_TO_DATE) && jobs.isBusy(id);
  }

  private Optional<Staleness.Cause> ownCause(String id, Activity activity, boolean running) {
    if (!running
        && activity.openReview().filter(review -> review.is(Review.Ruling.APPROVED)).isPresent()) {
      return Optional.of(Staleness.Cause.APPROVAL_NOT_APPLIED);
    }
    Optional<StoredComposite> published =
        store.catalog().find(id).filter(found -> found.version() > 0);
    if (published.isEmpty() || (running && activity.loading())) {
      return Optional.empty();
    }
    StoredComposite.Lineage lineage = published.get().lineage();
    if (activity.status() == Status.UP_TO_DATE && !lineage.rowsLevelled()) {
      return Optional.of(Staleness.Cause.BUILD_UNFINISHED);
    }
    if ((published.get().followed() || published.get().loading()) && !running && !jobs.isBusy(id)) {
      return Optional.of(Staleness.Cause.JOB_STOPPED);
    }
    Optional<Plan> plan = workspace.planOf(id);
    if (plan.isEmpty()) {
      return Optional.of(Staleness.Cause.DEFINITION_INVALID);
    }
    List<String> known = activity.targets().stream().map(TargetLedger.Summary::target).toList();
    boolean same =
        plan.get().fingerprint().matches(lineage.planFingerprint())
            && known.containsAll(plan.get().targetLabels());
    return same ? Optional.empty() : Optional.of(Staleness.Cause.DEFINITION_CHANGED);
  }

  private void addUpstream(String id, Set<String> visited, List<Staleness> staleness) {
    for (String upstream : workspace.dependenciesOf(id)) {
      if (visited.add(upstream)) {
        upstreamCause(upstream).ifPresent(cause -> staleness.add(new Staleness(cause, upstream)));
        addUpstream(upstream, visited, staleness);
      }
    }
  }

  private Optional<Staleness.Cause> upstreamCause(String upstream) {
    Activity activity = reader.readWithoutSamples(upstream);
    if (jobs.failure(upstream).isPresent()
        || (activity.status() == Status.FAILED && hasFailedToPublish(upstream))) {
      return Optional.of(Staleness.Cause.UPSTREAM_FAILED);
    }
    if (activity.openReview().isPresent()) {
      return Optional.of(Staleness.Cause.UPSTREAM_HELD);
    }
    return ownCause(upstream, activity, isRunning(upstream, activity))
        .map(cause -> Staleness.Cause.UPSTREAM_OUTDATED);
  }

  /** A target that is down fails a build that has published, but holds back a running job. */
  private boolean hasFailedToPublish(String id) {
    Optional<Status> status = store.catalog().find(id).map(found -> found.state().status());
    return jobs.isBusy(id) || status.equals(Optional.of(Status.FAILED));
  }
}
