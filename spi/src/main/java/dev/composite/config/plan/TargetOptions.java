package dev.composite.config.plan;

import dev.composite.config.definition.Options;

/** The options record of a kind of target. */
public interface TargetOptions extends Options {
  /** Tells it from its connection's other targets, as a table's name does. */
  String name();

  /** Whether several composites may write it. */
  default boolean isShared() {
    return false;
  }

  /** What the job will write. It calls no server, and is called even if there are problems. */
  Target plan(TargetContext target);
}
