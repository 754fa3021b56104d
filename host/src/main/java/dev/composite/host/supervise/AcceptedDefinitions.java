package dev.composite.host.supervise;

import static java.util.Objects.requireNonNull;

import dev.composite.config.definition.Problem;
import dev.composite.config.plan.Plan;
import dev.composite.config.workspace.DefinitionFile;
import dev.composite.config.workspace.Workspace;
import dev.composite.host.Reporter;
import dev.composite.host.sample.Validation;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The last good version of each definition that a command follows. */
final class AcceptedDefinitions {
  private static final Logger LOG = LoggerFactory.getLogger(AcceptedDefinitions.class);

  private final Reporter reporter;

  /** Each is after those that it reads. */
  private final Map<Path, DefinitionFile> accepted = new LinkedHashMap<>();

  private final Map<Path, List<Problem>> reportedProblems = new HashMap<>();

  AcceptedDefinitions(Reporter reporter) {
    this.reporter = reporter;
  }

  /** For a definition that has been checked. */
  void accept(DefinitionFile file) {
    accepted.put(file.path(), file);
    Plan plan = requireNonNull(file.plan());
    if (plan.onDemand()) {
      reporter.say(
          plan.id() + " has `rebuild: on-demand`, so only `build` and `recompute` refresh it.");
    }
  }

  /** Accepts what is valid in the workspace as it is now, and reports the rest. */
  void review(Workspace workspace) {
    Set<Path> needed = new HashSet<>();
    workspace.selected().forEach(file -> review(file, workspace, needed));
    accepted.keySet().retainAll(needed);
  }

  /** Those that need a running job, by id. */
  Map<String, DefinitionFile> toFollow() {
    Map<String, DefinitionFile> wanted = new LinkedHashMap<>();
    for (DefinitionFile file : accepted.values()) {
      Plan plan = requireNonNull(file.plan());
      if (!plan.onDemand()) {
        wanted.putIfAbsent(plan.id(), file);
      }
    }
    return wanted;
  }

  private void review(DefinitionFile file, Workspace workspace, Set<Path> needed) {
    if (!needed.add(file.path())) {
      return;
    }
    reviewUpstream(file, workspace, needed);
    check(file, workspace);
    // A slip can hide a source that the last good definition still reads.
    reviewUpstream(accepted.getOrDefault(file.path(), file), workspace, needed);
  }

  private void reviewUpstream(DefinitionFile reader, Workspace workspace, Set<Path> needed) {
    for (DefinitionFile file : workspace.files()) {
      if (isReadBy(reader, file) || isReadBy(reader, accepted.getOrDefault(file.path(), file))) {
        review(file, workspace, needed);
      }
    }
  }

  private static boolean isReadBy(DefinitionFile reader, DefinitionFile file) {
    return file.id().filter(reader.dependencies()::contains).isPresent();
  }

  private void check(DefinitionFile file, Workspace workspace) {
    DefinitionFile running = accepted.get(file.path());
    if (running != null
        && file.plan() != null
        && Objects.equals(running.definition(), file.definition())
        && SupervisedJob.essence(running).equals(SupervisedJob.essence(file))) {
      reportedProblems.remove(file.path());
      return;
    }
    Validation validation = Validation.of(file, workspace);
    if (!validation.problems().equals(reportedProblems.put(file.path(), validation.problems()))) {
      report(validation, running != null);
    }
    if (validation.isValid()) {
      accept(file);
    }
  }

  private void report(Validation validation, boolean running) {
    String consequence =
        running ? "Its last good definition keeps running." : "It is not run until that is mended.";
    reporter.problems(validation, consequence);
    if (!validation.isValid()) {
      String name = validation.file().fileName();
      LOG.warn("{} is refused for {}. {}", name, validation.codes(), consequence);
    }
  }
}
