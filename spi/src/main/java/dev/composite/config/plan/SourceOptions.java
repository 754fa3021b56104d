package dev.composite.config.plan;

import dev.composite.config.definition.Options;

/** The options record of a kind of source. */
public interface SourceOptions extends Options {
  /** What the job will read. It calls no server, and is called even if there are problems. */
  Origin plan(SourceContext source);
}
