package dev.composite.cli;

import static java.util.Objects.requireNonNull;

import dev.composite.cli.output.Terminal;
import dev.composite.config.definition.Problem;
import dev.composite.config.plan.Plan;
import dev.composite.config.workspace.DefinitionFile;
import dev.composite.config.workspace.Workspace;
import dev.composite.store.Store;
import dev.composite.store.StoreException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;

/** Keeps one job running for each definition, and follows edits to the definitions. */
final class Supervisor implements AutoCloseable {
  private static final Duration TICK = Duration.ofMillis(250);

  private final Invocation invocation;
  private final Store store;
  private final Engine engine;
  private final Terminal terminal;
  private final DefinitionWatch watch;
  private final Map<String, Follower> followers = new LinkedHashMap<>();

  /** The last good version of each file, each after those that it reads. */
  private final Map<Path, DefinitionFile> accepted = new LinkedHashMap<>();

  private final Map<Path, List<Problem>> reportedProblems = new HashMap<>();
  private final Set<String> waitingForLock = new HashSet<>();
  private boolean storeIsDown;

  Supervisor(Invocation invocation, Store store, Engine engine) {
    this.invocation = invocation;
    this.store = store;
    this.engine = engine;
    this.terminal = invocation.terminal();
    this.watch = new DefinitionWatch(invocation.path());
  }

  /** The definitions have been checked. */
  void runUntilStopped() throws Exception {
    invocation.workspace().withDependencies().forEach(this::accept);
    follow();
  }

  /** Definitions with problems are reported, and run once they are mended. */
  void runValidUntilStopped() throws Exception {
    acceptEdits(invocation.workspace());
    follow();
  }

  private void follow() throws Exception {
    Workspace workspace = invocation.workspace();
    for (DefinitionFile file : wanted().values()) {
      if (workspace.isSelected(file)) {
        invocation.home().locks().refuseIfHeld(file.id().orElseThrow());
      }
    }
    reconcile();
    terminal.say("Following the sources. Ctrl-C stops.");
    while (!invocation.stop().await(TICK)) {
      Optional<Workspace> edited = watch.poll();
      edited.ifPresent(this::acceptEdits);
      supervise();
    }
  }

  /** Outlasts the store's server being down. The jobs restart by themselves until it is back. */
  private void supervise() throws Exception {
    try {
      reconcile();
      for (Follower follower : followers.values()) {
        follower.check();
      }
      if (storeIsDown) {
        terminal.say("The store is back.");
      }
      storeIsDown = false;
    } catch (StoreException down) {
      if (!storeIsDown) {
        terminal.say(down.getMessage() + " Waiting for it.");
      }
      storeIsDown = true;
    }
  }

  @Override
  public void close() throws IOException, ExecutionException {
    for (Follower follower : followers.values()) {
      follower.close();
    }
  }

  private void acceptEdits(Workspace workspace) {
    accepted
        .keySet()
        .retainAll(workspace.withDependencies().stream().map(DefinitionFile::path).toList());
    for (DefinitionFile file : workspace.withDependencies()) {
      DefinitionFile running = accepted.get(file.path());
      if (running != null
          && file.plan() != null
          && Objects.equals(running.definition(), file.definition())
          && Follower.essence(running).equals(Follower.essence(file))) {
        reportedProblems.remove(file.path());
        continue;
      }
      Validation validation = Validation.of(file, workspace);
      if (!validation.problems().equals(reportedProblems.put(file.path(), validation.problems()))) {
        ProblemOutput.lines(validation.problems()).forEach(terminal::say);
        if (!validation.isValid()) {
          terminal.say(
              ProblemOutput.verdict(validation)
                  + (running == null
                      ? " It is not run until that is mended."
                      : " Its last good definition keeps running."));
        }
      }
      if (validation.isValid()) {
        accept(file);
      }
    }
  }

  private void accept(DefinitionFile file) {
    accepted.put(file.path(), file);
    Plan plan = requireNonNull(file.plan());
    if (plan.onDemand()) {
      terminal.say(
          plan.id() + " has `rebuild: on-demand`, so only `build` and `recompute` refresh it.");
    }
  }

  private Map<String, DefinitionFile> wanted() {
    Map<String, DefinitionFile> wanted = new LinkedHashMap<>();
    for (DefinitionFile file : accepted.values()) {
      Plan plan = requireNonNull(file.plan());
      if (!plan.onDemand()) {
        wanted.putIfAbsent(plan.id(), file);
      }
    }
    return wanted;
  }

  private void reconcile() throws Exception {
    Map<String, DefinitionFile> wanted = wanted();
    for (String id : List.copyOf(followers.keySet())) {
      if (!wanted.containsKey(id)) {
        requireNonNull(followers.remove(id)).close();
        terminal.say(id + " is no longer followed. Its rows stay in the store.");
      }
    }
    for (Map.Entry<String, DefinitionFile> entry : wanted.entrySet()) {
      Follower follower = followers.get(entry.getKey());
      if (follower != null) {
        follower.redefine(entry.getValue());
      } else if (invocation.home().locks().holder(entry.getKey()).isEmpty()) {
        waitingForLock.remove(entry.getKey());
        follow(entry.getValue());
      } else if (waitingForLock.add(entry.getKey())) {
        terminal.say(
            entry.getKey() + " is in use by another command. It is followed once that ends.");
      }
    }
  }

  private void follow(DefinitionFile file) throws Exception {
    Follower follower = new Follower(file, invocation, store, engine);
    followers.put(file.id().orElseThrow(), follower);
    follower.start();
  }
}
