package dev.composite.config.definition;

import dev.composite.config.definition.Options.Help;
import org.jspecify.annotations.Nullable;

/** How sources are put one below the other. */
public record UnionDefinition(
    @Help("permissive (default) leaves a missing field empty; strict delivers nothing.")
        @Nullable SchemaRule schema,
    @Help("Which rows count as one. Default none.") @Nullable Dedup dedup) {

  public enum SchemaRule {
    PERMISSIVE,
    STRICT
  }

  public enum Dedup {
    NONE,
    CONTENT_HASH,
    PRIMARY_KEY
  }
}
