package dev.composite.operators.gate;

import dev.composite.config.gate.Baseline;
import java.io.Serializable;

/** Where the monitor learns of earlier jobs and of people's decisions. */
public interface ReviewLookup extends Serializable, AutoCloseable {
  /** Asked once for each cut that could be released. */
  Baseline consult();

  @Override
  default void close() {}
}
