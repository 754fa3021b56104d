package dev.composite.host.workspace;

import dev.composite.config.definition.Definition;
import dev.composite.config.definition.SourceDefinition;
import dev.composite.config.workspace.DefinitionFile;
import dev.composite.store.activity.Activity;
import dev.composite.store.activity.History;
import dev.composite.store.reviews.Review;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * A composite, as the list and the head of each of its pages show it.
 *
 * @param file its definition may be missing or invalid
 */
public record Summary(String id, DefinitionFile file, Activity activity) {
  public String name() {
    return Optional.ofNullable(file.definition()).map(Definition::name).orElse(id);
  }

  public String description() {
    return Optional.ofNullable(file.definition()).map(Definition::description).orElse("");
  }

  public List<SourceDefinition> sources() {
    return Optional.ofNullable(file.definition()).map(Definition::sources).orElse(List.of());
  }

  public Optional<Instant> updatedAt() {
    return activity.lastPublished().map(History.Entry::time);
  }

  public boolean isValid() {
    return file.plan() != null;
  }

  public Optional<Review> pendingReview() {
    return activity.openReview().filter(Review::isPending);
  }
}
