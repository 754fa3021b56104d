package dev.composite.config.plan;

import dev.composite.config.value.Value;
import org.jspecify.annotations.Nullable;

/** A joined row, as a plan reads it. */
public interface SourceValues {
  /** One bit for each source that has a row here. */
  long sources();

  Value value(Slot slot);

  /** The same row, whose failed fields are {@link Value.StandIn}s. Null if none has failed. */
  default @Nullable SourceValues withStandIns() {
    return null;
  }

  default boolean has(int source) {
    return (sources() & (1L << source)) != 0;
  }
}
