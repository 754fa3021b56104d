package dev.composite.config.plan;

import dev.composite.config.definition.Place;

/** A place where a definition reads a field, which at least one of some sources should have. */
public record FieldUse(Place place, long sources, String field, NamingStep moment) {

  /** When the field is read, which decides the names that a source has by then. */
  public enum NamingStep {
    BEFORE_RENAME,
    AFTER_RENAME
  }
}
