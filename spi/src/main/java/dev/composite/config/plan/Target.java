package dev.composite.config.plan;

import dev.composite.config.connection.NamedConnection;
import java.io.Serializable;
import java.util.Map;

/**
 * Something that is kept equal to what the store has published. A connector's is a record that
 * implements one of the target types in {@code spi}.
 */
public interface Target extends Serializable {
  NamedConnection connection();

  /** The table or the topic. */
  String name();

  Mapping mapping();

  /** Identifies the target in activity and in the store. */
  default String label() {
    return connection().name() + "." + name();
  }

  /** Whether it gets the notes and errors, and no rows. */
  default boolean carriesActivity() {
    return false;
  }

  /**
   * Which columns a target gets.
   *
   * @param columns the composite's column for each of the target's names; empty for all
   */
  record Mapping(Map<String, String> columns, long maxRowBytes) implements Serializable {}
}
