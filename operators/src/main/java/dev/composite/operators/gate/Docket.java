package dev.composite.operators.gate;

import dev.composite.config.gate.Precedent;
import java.io.Serializable;

/** Where the monitor learns of earlier jobs and of people's decisions. */
public interface Docket extends Serializable, AutoCloseable {
  /** Asked once for each cut that could be released. */
  Precedent consult();

  @Override
  default void close() {}
}
