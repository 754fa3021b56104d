package dev.composite.config.plan;

import dev.composite.config.value.Value;

/** A joined row, as a plan reads it. */
public interface SourceValues {
  /** One bit for each source that has a row here. */
  long sources();

  Value value(Slot slot);

  default boolean has(int source) {
    return (sources() & (1L << source)) != 0;
  }
}
