package dev.composite.host.build;

import dev.composite.config.table.Status;
import dev.composite.config.workspace.DefinitionFile;
import dev.composite.config.workspace.Workspace;
import dev.composite.host.Host;
import dev.composite.host.local.WorkspaceActivity;
import dev.composite.job.poll.ReadOptions.Reread;
import dev.composite.store.Store;
import dev.composite.store.activity.Activity;
import dev.composite.store.activity.ActivityReader;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.commons.lang3.function.FailableConsumer;

/**
 * Builds a workspace's selected composites one after another, each after those that it reads. One
 * of those that a running job keeps up to date is read as it is.
 */
public record Builds(Host host, Store store, Workspace workspace, Builds.BuildListener listener) {
  /** From the best to the worst. */
  public enum BuildResult {
    UP_TO_DATE,
    HELD,
    FAILED
  }

  /** Is told how each composite has come out. */
  public interface BuildListener {
    void selected(DefinitionFile file, Activity activity);

    void dependency(String id, Activity activity);
  }

  /** Sources' snapshots that are recent enough are reused. */
  public BuildResult build() throws Exception {
    return inDependencyOrder(Reread.REUSED, table -> table.run(Reread.REUSED));
  }

  /** The selected composites also forget what their sources have kept. */
  public BuildResult buildFresh() throws Exception {
    return inDependencyOrder(Reread.CURRENT, table -> table.run(Reread.FROM_NOTHING));
  }

  public BuildResult recompute() throws Exception {
    return inDependencyOrder(Reread.CURRENT, TableBuild::recompute);
  }

  /** The ids of the selected composites, and of those that they read, that list an error. */
  public List<String> withErrors() {
    return workspace.withDependencies().stream()
        .flatMap(file -> file.id().stream())
        .filter(id -> !activity().readWithoutSamples(id).errors().isEmpty())
        .toList();
  }

  private BuildResult inDependencyOrder(
      Reread ofDependencies, FailableConsumer<TableBuild, Exception> ofSelected) throws Exception {
    Set<BuildResult> results = EnumSet.of(BuildResult.UP_TO_DATE);
    Set<String> waiting = new HashSet<>();
    for (DefinitionFile file : workspace.withDependencies()) {
      String id = file.id().orElseThrow();
      TableBuild table = new TableBuild(host, store, file);
      Optional<String> awaited =
          file.dependencies().stream()
              .filter(read -> waiting.contains(read) || isHeldWithoutRows(read))
              .findFirst();
      if (awaited.isPresent()) {
        waiting.add(id);
        reportWaiting(file, awaited.get());
        results.add(BuildResult.HELD);
      } else if (workspace.isSelected(file)) {
        ofSelected.accept(table);
        results.add(report(id, activity -> listener.selected(file, activity)));
      } else if (!table.isFollowed()) {
        table.run(ofDependencies);
        results.add(report(id, activity -> listener.dependency(id, activity)));
      }
    }
    return Collections.max(results);
  }

  private boolean isHeldWithoutRows(String id) {
    return store.catalog().find(id).filter(stored -> stored.version() == 0).isPresent()
        && new ActivityReader(store).read(id).status().isHeld();
  }

  private void reportWaiting(DefinitionFile file, String awaited) {
    String id = file.id().orElseThrow();
    String message = "%s is not built: it reads %s, whose first rows are held by the gate.";
    host.reporter().say(message.formatted(id, awaited));
    if (workspace.isSelected(file)) {
      listener.selected(file, activity().read(id));
    }
  }

  private BuildResult report(String id, Consumer<Activity> to) {
    Activity activity = activity().read(id);
    to.accept(activity);
    if (activity.status().isHeld()) {
      return BuildResult.HELD;
    }
    return activity.status() == Status.UP_TO_DATE ? BuildResult.UP_TO_DATE : BuildResult.FAILED;
  }

  private WorkspaceActivity activity() {
    return new WorkspaceActivity(host.home(), store, workspace);
  }
}
