package dev.composite.cli;

import dev.composite.cli.process.CommandFailure;
import dev.composite.cli.process.Logging;
import dev.composite.config.connection.NamedConnection;
import dev.composite.config.plan.Origin;
import dev.composite.config.plan.Plan;
import dev.composite.config.plan.Target;
import dev.composite.config.table.SourceSample;
import dev.composite.config.table.Survey;
import dev.composite.config.workspace.DefinitionFile;
import dev.composite.config.workspace.Workspace;
import dev.composite.console.http.Refusal;
import dev.composite.console.service.Workbench;
import dev.composite.host.draft.Profile;
import dev.composite.host.draft.Profiles;
import dev.composite.host.local.EmbeddedFlink;
import dev.composite.host.local.Home;
import dev.composite.host.sample.FieldCheck;
import dev.composite.host.sample.Sampler;
import dev.composite.job.failure.Attempts;
import dev.composite.job.poll.ReadOptions;
import dev.composite.spi.Connector;
import dev.composite.spi.ConnectorException;
import dev.composite.spi.Connectors;
import dev.composite.spi.FileSource;
import dev.composite.spi.KeyedTarget;
import dev.composite.spi.SourceFile;
import dev.composite.spi.files.FileListing;
import dev.composite.store.Store;
import dev.composite.store.StoredComposite;
import dev.composite.store.access.Lease;
import dev.composite.store.preview.Explanation;
import dev.composite.store.preview.Preview;
import dev.composite.store.preview.UnmatchedKey;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** Does for the console what needs Flink or a connector. */
final class HostWorkbench implements Workbench {
  private static final Duration JOB_STOPS_WITHIN = Duration.ofSeconds(30);
  private static final Duration GLANCE = Duration.ofMillis(100);

  private final Invocation invocation;
  private final Home home;
  private final EmbeddedFlink flink;
  private final boolean runsJobs;

  HostWorkbench(Invocation invocation, EmbeddedFlink flink, boolean runsJobs) {
    this.invocation = invocation;
    this.home = invocation.home();
    this.flink = flink;
    this.runsJobs = runsJobs;
  }

  @Override
  public Connectors connectors() {
    return home.connectors();
  }

  @Override
  public List<String> filesOf(Origin origin) {
    if (!(origin instanceof FileSource files)) {
      return List.of();
    }
    try (FileListing listing = new FileListing(files)) {
      return listing.list().stream().map(SourceFile::name).toList();
    } catch (ConnectorException nothingToRead) {
      return List.of();
    }
  }

  @Override
  public void checkFields(DefinitionFile file, Workspace workspace) {
    new FieldCheck(workspace).check(file);
  }

  @Override
  public SourceSample sample(Plan plan, int first, int count) {
    try (Store store = Store.open(home.store())) {
      return new Sampler(plan, plan.sources().get(0), first, count).sample(Optional.of(store));
    }
  }

  @Override
  public Optional<List<String>> contentsOf(
      NamedConnection connection, String subject, String property) {
    Connector connector = connection.connector();
    try {
      return new Attempts(connection.name(), connection)
          .get(
              () ->
                  property.isEmpty()
                      ? connector.list(connection)
                      : connector.choices(connection, subject, property));
    } catch (ConnectorException unreachable) {
      throw Refusal.conflict(unreachable.reason());
    }
  }

  @Override
  public Preview preview(Plan plan) throws Exception {
    try {
      return new DryRuns(home, flink, invocation.stop()::isRaised).preview(plan);
    } catch (CommandFailure failed) {
      throw new Refusal(HttpStatus.INTERNAL_SERVER_ERROR, String.valueOf(failed.getMessage()));
    }
  }

  @Override
  public Explanation explain(DefinitionFile file, Workspace workspace, List<String> values)
      throws Exception {
    try {
      return Cancellable.run(
          isCancelled -> {
            BooleanSupplier isStopped =
                () -> isCancelled.getAsBoolean() || invocation.stop().isRaised();
            return new Explainer(new DryRuns(home, flink, isStopped), workspace, file)
                .explain(values);
          });
    } catch (CommandFailure failed) {
      throw Refusal.conflict(String.valueOf(failed.getMessage()));
    }
  }

  @Override
  public UnmatchedKey explainUnmatched(
      DefinitionFile file, Workspace workspace, String source, String key) throws Exception {
    try {
      return new Explainer(new DryRuns(home, flink, invocation.stop()::isRaised), workspace, file)
          .explainUnmatched(source, key);
    } catch (CommandFailure failed) {
      throw Refusal.conflict(String.valueOf(failed.getMessage()));
    }
  }

  @Override
  public Survey survey(List<Plan> sources) {
    List<Profile> profiles = new ArrayList<>();
    try (Store store = Store.open(home.store())) {
      for (Plan source : sources) {
        try {
          profiles.add(Profile.read(source, Optional.of(store)));
        } catch (ConnectorException unreadable) {
          // Its own form says why.
        }
      }
    }
    return new Profiles(profiles);
  }

  @Override
  public boolean hasRowsOfItsOwn(Target target) {
    try {
      return target instanceof KeyedTarget table
          && new Attempts(target.label(), target.connection()).get(table::hasRowsOfItsOwn);
    } catch (ConnectorException unreachable) {
      return false;
    }
  }

  @Override
  public boolean isBusy(String id) {
    return home.jobs().isBusy(id);
  }

  @Override
  public Optional<String> failure(String id) {
    return home.jobs().failure(id);
  }

  @Override
  public void recompute(DefinitionFile file) throws IOException {
    String id = file.id().orElseThrow();
    Optional<Lease.Purpose> holder = home.locks().holder(id);
    try (Store store = Store.open(home.store())) {
      boolean onCluster = store.catalog().find(id).filter(StoredComposite::onCluster).isPresent();
      if (holder.isPresent() ? onCluster : !runsJobs) {
        throw Refusal.conflict(Builds.rebuildOnCluster(id));
      }
      if (holder.isEmpty()) {
        new Thread(() -> build(file), "build " + id).start();
      } else if (holder.get() == Lease.Purpose.RUN) {
        store.catalog().requestRebuild(id);
      } else {
        throw Refusal.conflict(id + " is being built. Wait for that to end.");
      }
    }
  }

  @Override
  public void forget(String id) throws IOException, InterruptedException {
    Instant deadline = Instant.now().plus(JOB_STOPS_WITHIN);
    while (isBusy(id)) {
      if (invocation.stop().await(GLANCE) || Instant.now().isAfter(deadline)) {
        throw Refusal.conflict(
            "The definition of "
                + id
                + " is deleted, but a job is still working on it, so its rows stay in the store.");
      }
    }
    try (Store store = Store.open(home.store())) {
      DeleteCommand.delete(id, store, invocation);
    }
  }

  /** For a composite that no job follows, such as one that is built on demand. */
  private void build(DefinitionFile file) {
    try (Store store = Store.open(home.store())) {
      new Builds(invocation, invocation.starter(store, flink))
          .build(file, ReadOptions.Freshness.CURRENT);

    } catch (Exception failure) {
      invocation.terminal().say(Logging.explain(failure));
    }
  }
}
