package dev.composite.cli;

import dev.composite.cli.output.ActivityText;
import dev.composite.cli.output.BuildProgress;
import dev.composite.cli.output.RowTable;
import dev.composite.cli.output.Terminal;
import dev.composite.cli.process.CommandFailure;
import dev.composite.cli.process.ExitStatus;
import dev.composite.cli.process.Logging;
import dev.composite.config.table.ActivityCode;
import dev.composite.config.table.Status;
import dev.composite.config.workspace.DefinitionFile;
import dev.composite.console.export.ActivityReply;
import dev.composite.host.local.RunningJob;
import dev.composite.host.local.TableLocks;
import dev.composite.host.supervise.JobStarter;
import dev.composite.job.poll.ReadOptions;
import dev.composite.store.Store;
import dev.composite.store.StoredComposite;
import dev.composite.store.access.Lease;
import dev.composite.store.activity.Activity;
import dev.composite.store.activity.ActivityReader;
import dev.composite.store.rows.PublishedRows;
import dev.composite.store.rows.RowQuery;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/** Builds composites one after another, and shows how each came out. */
final class Builds {
  private static final Duration GLANCE = Duration.ofMillis(100);
  private static final int FIRST_ROWS = 10;

  /** A larger table is not sorted just for a look at its first rows. */
  private static final int MOST_ROWS_SORTED = 50_000;

  interface Step {
    void take(DefinitionFile file) throws Exception;
  }

  private final Invocation invocation;
  private final Store store;
  private final JobStarter starter;
  private boolean reportedAny;

  Builds(Invocation invocation, JobStarter starter) {
    this.invocation = invocation;
    store = starter.store();
    this.starter = starter;
  }

  /**
   * Takes a step for each selected composite, after building those that it reads. One that a
   * running job keeps up to date is read as it is. Returns the exit status that the worst of them
   * calls for.
   */
  int inDependencyOrder(ReadOptions.Freshness ofDependencies, Step step) throws Exception {
    int status = ExitStatus.DONE;
    Set<String> waiting = new HashSet<>();
    for (DefinitionFile file : invocation.workspace().withDependencies()) {
      String id = file.id().orElseThrow();
      Optional<String> awaited =
          file.dependencies().stream()
              .filter(read -> waiting.contains(read) || isHeldWithoutRows(read))
              .findFirst();
      if (awaited.isPresent()) {
        waiting.add(id);
        reportWaiting(file, awaited.get());
        status = ExitStatus.worse(status, ExitStatus.HELD);
      } else if (invocation.workspace().isSelected(file)) {
        step.take(file);
        status = ExitStatus.worse(status, report(id));
      } else if (!invocation.home().locks().holder(id).equals(Optional.of(Lease.Purpose.RUN))) {
        build(file, ofDependencies);
        status = ExitStatus.worse(status, reportDependency(id));
      }
    }
    return status;
  }

  void build(DefinitionFile file, ReadOptions.Freshness freshness) throws Exception {
    String id = file.id().orElseThrow();
    try (TableLocks.Held lock = invocation.home().locks().acquire(id, Lease.Purpose.BUILD);
        BuildProgress progress = new BuildProgress(id, invocation.terminal())) {
      RunningJob job = starter.build(file, freshness);
      boolean warned = false;
      while (!job.awaitEnd(GLANCE)) {
        progress.show(job.progress());
        warned = warned || warnOfTargets(id);
        if (invocation.stop().isRaised()) {
          job.stop();
          throw interrupted(id);
        }
      }
      Optional<Throwable> failure = job.failure();
      if (failure.isPresent()) {
        throw CommandFailure.failed(
            ("The build of %s failed. The table holds either its old rows or its new ones, never a"
                    + " mix. %s")
                .formatted(id, Logging.explain(failure.get())));
      }
    }
  }

  /**
   * Has the running job rebuild, and waits for it. Returns false if there is none, or it stops
   * first.
   */
  boolean rebuildInRunningJob(DefinitionFile file) throws IOException, InterruptedException {
    String id = file.id().orElseThrow();
    OptionalLong request = OptionalLong.empty();
    while (invocation.home().locks().holder(id).equals(Optional.of(Lease.Purpose.RUN))) {
      if (store.catalog().find(id).filter(StoredComposite::onCluster).isPresent()) {
        throw CommandFailure.failed(rebuildOnCluster(id));
      }
      if (request.isEmpty()) {
        request = store.catalog().requestRebuild(id);
        request.ifPresent(
            number -> invocation.terminal().say("Asked the running job to rebuild " + id + "."));
      } else if (isAnswered(id, request.getAsLong())) {
        return true;
      }
      if (invocation.stop().await(GLANCE)) {
        throw new CommandFailure(
            "Stopped waiting. The running job goes on with the rebuild.", ExitStatus.INTERRUPTED);
      }
    }
    return false;
  }

  static String rebuildOnCluster(String id) {
    return id
        + " runs on a cluster, where a rebuild is a submission without a savepoint. Targets keep"
        + " their rows meanwhile, and are then sent only the difference.";
  }

  /** The ids of the selected composites, and of those that they read, that list an error. */
  List<String> withErrors() {
    return invocation.workspace().withDependencies().stream()
        .flatMap(file -> file.id().stream())
        .filter(id -> !invocation.activity(store).readWithoutSamples(id).errors().isEmpty())
        .toList();
  }

  /** Returns the exit status that the table's own status calls for. */
  private int report(String id) {
    Terminal terminal = invocation.terminal();
    Activity activity = invocation.activity(store).read(id);
    if (invocation.json()) {
      terminal.printJson(ActivityReply.of(id, activity, invocation.workspace()));
    } else {
      if (reportedAny) {
        terminal.print("");
      }
      terminal.print(ActivityText.headline(id, activity));
      if (activity.rows() > 0) {
        terminal.print("");
        PublishedRows.readByColumns(
                store,
                id,
                RowQuery.ALL,
                activity.rows() <= MOST_ROWS_SORTED ? invocation.orderOf(id) : List.of(),
                (columns, count, rows) ->
                    RowTable.lines(
                        columns,
                        rows.map(PublishedRows.Row::values),
                        FIRST_ROWS,
                        OptionalLong.of(count)))
            .forEach(terminal::print);
      }
      ActivityText.entries(activity).forEach(terminal::print);
    }
    terminal.flush();
    reportedAny = true;
    return exitStatus(activity);
  }

  private boolean isHeldWithoutRows(String id) {
    return store.catalog().find(id).filter(stored -> stored.version() == 0).isPresent()
        && new ActivityReader(store).read(id).status().isHeld();
  }

  private void reportWaiting(DefinitionFile file, String awaited) {
    String id = file.id().orElseThrow();
    invocation
        .terminal()
        .say(
            id + " is not built: it reads " + awaited + ", whose first rows are held by the gate.");
    if (invocation.workspace().isSelected(file)) {
      report(id);
    }
  }

  private int reportDependency(String id) {
    Activity activity = invocation.activity(store).read(id);
    invocation.terminal().say(ActivityText.headline(id, activity));
    ActivityText.obstacles(activity).forEach(invocation.terminal()::say);
    return exitStatus(activity);
  }

  /**
   * A wrong password should not wait for the end of a long load. Returns whether there was anything
   * to say.
   */
  private boolean warnOfTargets(String id) {
    Optional<StoredComposite> loading = store.catalog().find(id).filter(StoredComposite::loading);
    boolean unreachable = loading.isPresent() && loading.get().unreachableTargets() > 0;
    if (unreachable) {
      new ActivityReader(store)
          .read(id).errors().stream()
              .filter(error -> error.topic().code() == ActivityCode.TARGET_UNREACHABLE)
              .forEach(error -> invocation.terminal().say(error.message()));
    }
    return unreachable;
  }

  private static int exitStatus(Activity activity) {
    if (activity.status().isHeld()) {
      return ExitStatus.HELD;
    }
    return activity.status() == Status.UP_TO_DATE ? ExitStatus.DONE : ExitStatus.FAILED;
  }

  private boolean isAnswered(String id, long request) {
    return store
        .catalog()
        .find(id)
        .filter(stored -> stored.rebuildsStarted() >= request && stored.isSettled())
        .isPresent();
  }

  private static CommandFailure interrupted(String id) {
    return new CommandFailure(
        "The build of "
            + id
            + " was stopped. The table holds either its old rows or its new ones, never a mix.",
        ExitStatus.INTERRUPTED);
  }
}
