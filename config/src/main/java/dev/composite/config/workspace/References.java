package dev.composite.config.workspace;

import dev.composite.config.definition.BoundDefinition;
import dev.composite.config.definition.Checks;
import dev.composite.config.definition.Definition;
import dev.composite.config.definition.Place;
import dev.composite.config.definition.ProblemCode;
import dev.composite.config.plan.TargetOptions;
import dev.composite.config.value.Suggestions;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Checks what one file says about the workspace's files, among which it is. */
record References(DefinitionFile file, List<DefinitionFile> files) {
  void check() {
    Definition definition = file.definition();
    if (definition == null) {
      return;
    }
    Checks checks = new Checks(Place.ROOT, file.problems());
    for (String other : othersThat(other -> file.id().filter(other::hasId).isPresent())) {
      checks.report(
          "id", ProblemCode.DUPLICATE_ID, other + " has the same id. Give one of them another.");
    }
    for (int index = 0; index < definition.sources().size(); index++) {
      String composite = definition.sources().get(index).composite();
      if (composite != null) {
        checkComposite(composite, checks.at("sources").at(index).at("composite"));
      }
    }
    for (int index = 0; index < definition.bound().size(); index++) {
      checkOnlyWriter(definition.bound().get(index), checks.at("bound").at(index));
    }
  }

  /** Each would take the other's rows for ghosts, and remove them. */
  private void checkOnlyWriter(BoundDefinition bound, Checks here) {
    Predicate<Definition> collides =
        other -> other.bound().stream().anyMatch(theirs -> collide(bound, theirs));
    for (String other :
        othersThat(other -> other.definition() != null && collides.test(other.definition()))) {
      here.report(
          ProblemCode.DUPLICATE_TARGET,
          other + " writes the same target. Give each composite its own.");
    }
  }

  private List<String> othersThat(Predicate<DefinitionFile> fit) {
    return files.stream()
        .filter(fit.and(other -> !other.path().equals(file.path())))
        .map(DefinitionFile::fileName)
        .toList();
  }

  private static boolean collide(BoundDefinition ours, BoundDefinition theirs) {
    return Objects.equals(ours.connection(), theirs.connection())
        && ours.settings().options().orElse(null) instanceof TargetOptions one
        && theirs.settings().options().orElse(null) instanceof TargetOptions other
        && !one.isShared()
        && one.name().equals(other.name());
  }

  private void checkComposite(String id, Checks here) {
    List<String> ids = files.stream().flatMap(other -> other.id().stream()).toList();
    if (!ids.contains(id)) {
      String message =
          "The workspace has no composite `" + id + "`. " + Suggestions.choose(id, ids);
      here.report(ProblemCode.UNKNOWN_COMPOSITE, message);
      return;
    }
    String readerId = file.id().orElse("");
    List<String> path = pathBetween(id, readerId, new HashSet<>());
    if (!path.isEmpty()) {
      here.report(
          ProblemCode.DEPENDENCY_CYCLE,
          "`%s` would read itself: it reads %s. Remove one of these sources."
              .formatted(readerId, String.join(", which reads ", path)));
    }
  }

  /** The ids from one composite to another that it reads, both included; empty if it does not. */
  private List<String> pathBetween(String start, String goal, Set<String> visited) {
    if (start.equals(goal)) {
      return List.of(goal);
    }
    if (!visited.add(start)) {
      return List.of();
    }
    return files.stream()
        .filter(other -> other.hasId(start))
        .flatMap(other -> other.dependencies().stream())
        .map(next -> pathBetween(next, goal, visited))
        .filter(rest -> !rest.isEmpty())
        .findFirst()
        .map(rest -> Stream.concat(Stream.of(start), rest.stream()).toList())
        .orElse(List.of());
  }
}
