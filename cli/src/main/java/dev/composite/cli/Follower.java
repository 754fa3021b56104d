package dev.composite.cli;

import static java.util.Objects.requireNonNull;

import dev.composite.cli.output.ActivityText;
import dev.composite.cli.process.CommandFailure;
import dev.composite.cli.process.Logging;
import dev.composite.cli.process.TableLocks;
import dev.composite.config.plan.Plan;
import dev.composite.config.plan.SourcePlan;
import dev.composite.config.value.Texts;
import dev.composite.config.workspace.DefinitionFile;
import dev.composite.console.export.ActivityJson;
import dev.composite.job.local.RunningJob;
import dev.composite.store.Activity;
import dev.composite.store.ActivityReader;
import dev.composite.store.FencedException;
import dev.composite.store.Lease;
import dev.composite.store.Review;
import dev.composite.store.Store;
import dev.composite.store.StoreException;
import dev.composite.store.StoredComposite;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import org.apache.flink.util.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** One composite's running job: it starts it again when it must, and says what it publishes. */
final class Follower implements AutoCloseable {
  /** With a longer window than this, a load is published as soon as it is in. */
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  private final String id;
  private final Invocation invocation;
  private final Store store;
  private final Engine engine;
  private final TableLocks.Held lock;

  private DefinitionFile file;
  private Engine.@Nullable Started started;
  private long shownRevision;
  private String shownActivity = "";
  private long shownVersion;
  private String lastFailure = "";
  private Instant nextNudge = Instant.MIN;

  Follower(DefinitionFile file, Invocation invocation, Store store, Engine engine)
      throws IOException, InterruptedException {
    this.id = file.id().orElseThrow();
    this.file = file;
    this.invocation = invocation;
    this.store = store;
    this.engine = engine;
    this.lock = invocation.home().locks().acquire(id, Lease.Purpose.RUN);
  }

  void start() throws Exception {
    stopJob();
    shownRevision = -1;
    shownActivity = "";
    shownVersion = store.catalog().find(id).map(StoredComposite::version).orElse(0L);
    started = engine.follow(file);
    say(started.resumed() ? "resuming from the last checkpoint" : "building");
  }

  /**
   * A change to the plan rebuilds, one to its timing, thresholds, connections or targets resumes,
   * and one to a name needs nothing.
   */
  void redefine(DefinitionFile edited) throws Exception {
    boolean restarts = !essence(edited).equals(essence(file));
    file = edited;
    if (restarts) {
      say("the definition has changed");
      start();
    }
  }

  void check() throws Exception {
    if (!lock.renew()) {
      throw CommandFailure.failed(
          "Another job took over "
              + id
              + " while the store was down. This one has stopped; no data is at risk.");
    }
    if (started == null) {
      start();
    }
    Engine.Started current = requireNonNull(started);
    StoredComposite stored =
        store
            .catalog()
            .find(id)
            .orElseThrow(() -> CommandFailure.failed(id + " has been deleted from the store."));
    if (stored.isRebuildRequested()) {
      start();
    } else if (current.job().awaitEnd(Duration.ZERO) || failsToResume(current, stored)) {
      recover(current);
    } else {
      reportRestart(current.job());
      if (stored.loading() || !stored.lineage().rowsLevelled()) {
        nudge(current.job());
      }
      if (stored.isSettled()) {
        reportWindow(stored);
      }
    }
  }

  @Override
  public void close() throws IOException, ExecutionException {
    try (lock) {
      stopJob();
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /**
   * A checkpoint that cannot be restored is given up. Any other end is final, as when the job is
   * fenced off.
   */
  private void recover(Engine.Started ended) throws Exception {
    Throwable failure =
        ended.job().failure().orElseGet(() -> new IllegalStateException("It was cancelled."));
    if (!ended.resumed()
        || ExceptionUtils.findThrowable(failure, FencedException.class).isPresent()) {
      throw CommandFailure.failed("The job of " + id + " has ended. " + Logging.explain(failure));
    }
    say("cannot resume. " + Logging.explain(failure));
    stopJob();
    invocation.home().checkpoints(id).deleteAll();
    start();
  }

  private static boolean failsToResume(Engine.Started current, StoredComposite stored)
      throws InterruptedException, ExecutionException {
    return current.resumed()
        && stored.loading()
        && current
            .job()
            .failure()
            .filter(
                failure -> ExceptionUtils.findThrowable(failure, StoreException.class).isEmpty())
            .isPresent();
  }

  private void reportRestart(RunningJob job) throws InterruptedException, ExecutionException {
    Optional<Throwable> failure = job.failure();
    if (failure.isPresent() && !failure.get().toString().equals(lastFailure)) {
      lastFailure = failure.get().toString();
      say(
          "the job failed and is restarting; if that goes on, `composite recompute` rebuilds it. "
              + Logging.explain(failure.get()));
    }
  }

  private void nudge(RunningJob job) throws InterruptedException {
    if (requireNonNull(file.plan()).window().compareTo(PATIENCE) > 0
        && Instant.now().isAfter(nextNudge)) {
      job.endWindow();
      nextNudge = Instant.now().plus(PATIENCE);
    }
  }

  private void reportWindow(StoredComposite stored) {
    if (shownRevision == stored.revision()) {
      return;
    }
    boolean newRows = shownVersion != stored.version();
    shownRevision = stored.revision();
    shownVersion = stored.version();
    Activity activity = new ActivityReader(store, Clock.systemUTC()).read(id);
    String counts =
        "; "
            + Texts.count(activity.notes().size(), "note")
            + ", "
            + Texts.count(activity.errors().size(), "error");
    String shown =
        activity.status() + " " + activity.entries() + activity.openReview().map(Review::number);
    if (!newRows && shown.equals(shownActivity)) {
      return;
    }
    shownActivity = shown;
    if (invocation.json()) {
      invocation.terminal().print(ActivityJson.of(id, activity, invocation.workspace()));
      invocation.terminal().flush();
    }
    say(ActivityText.standing(activity, newRows) + counts);
    ActivityText.obstacles(activity).forEach(this::say);
  }

  private void stopJob() throws InterruptedException, ExecutionException {
    if (started != null) {
      started.job().stop();
      started = null;
    }
  }

  private void say(String message) {
    invocation
        .terminal()
        .say(Instant.now().truncatedTo(ChronoUnit.SECONDS) + " " + id + ": " + message);
  }

  static List<Object> essence(DefinitionFile file) {
    Plan plan = requireNonNull(file.plan());
    return List.of(
        plan.fingerprint(),
        plan.window(),
        plan.thresholds(),
        plan.sources().stream().map(SourcePlan::origin).toList(),
        plan.targets());
  }
}
