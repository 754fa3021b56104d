package dev.composite.config.definition;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

/** How sources are put one below the other. */
public record UnionDefinition(
    @JsonPropertyDescription(
            "permissive (default) leaves a missing field empty; strict delivers nothing.")
        @Nullable Schema schema,
    @JsonPropertyDescription("Which rows count as one. Default none.") @Nullable Dedup dedup) {

  public enum Schema {
    PERMISSIVE,
    STRICT
  }

  public enum Dedup {
    NONE,
    CONTENT_HASH,
    PRIMARY_KEY
  }
}
