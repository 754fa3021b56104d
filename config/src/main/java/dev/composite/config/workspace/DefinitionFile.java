package dev.composite.config.workspace;

import dev.composite.config.definition.Definition;
import dev.composite.config.definition.Problems;
import dev.composite.config.definition.SourceDefinition;
import dev.composite.config.plan.FieldUse;
import dev.composite.config.plan.Plan;
import dev.composite.config.plan.Planner;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One file of a workspace, and all that could be made of it.
 *
 * @param definition null if the file is not YAML
 * @param plan null if the definition has an error
 */
public record DefinitionFile(
    Path path,
    @Nullable Definition definition,
    @Nullable Plan plan,
    List<FieldUse> fieldUses,
    Problems problems) {

  /** The composite's id, if the file gives a valid one. */
  public Optional<String> id() {
    return Optional.ofNullable(definition).map(Definition::id).filter(Planner::isValidId);
  }

  public String fileName() {
    return String.valueOf(path.getFileName());
  }

  /** The ids of the composites that this one reads. */
  public List<String> dependencies() {
    List<SourceDefinition> sources = definition == null ? List.of() : definition.sources();
    return sources.stream()
        .map(SourceDefinition::composite)
        .filter(Objects::nonNull)
        .distinct()
        .toList();
  }

  /** With what its plan must know of the workspace's other files: whether any of them reads it. */
  DefinitionFile among(List<DefinitionFile> files) {
    return plan != null && files.stream().anyMatch(file -> file.dependencies().contains(plan.id()))
        ? new DefinitionFile(path, definition, plan.guardingEdits(), fieldUses, problems)
        : this;
  }
}
