package dev.composite.config.plan;

import dev.composite.config.connection.NamedConnection;
import dev.composite.config.definition.BoundDefinition;
import java.io.Serializable;
import java.util.List;
import java.util.Map;

/** Something that is kept equal to what the store has published. */
public sealed interface Target extends Serializable {
  NamedConnection connection();

  /** The table or the topic. */
  String name();

  /** Identifies the target in activity and in the store. */
  default String label() {
    return connection().name() + "." + name();
  }

  /**
   * Which columns a target gets.
   *
   * @param columns the composite's column for each of the target's names; empty for all
   */
  record Mapping(Map<String, String> columns, long maxRowBytes) implements Serializable {}

  /**
   * A bound table.
   *
   * @param deletes whether a removed row is deleted, and not only marked
   * @param events the table of link-broken records
   */
  record Table(
      NamedConnection connection,
      String name,
      Mapping mapping,
      boolean deletes,
      String events,
      List<String> matchOn,
      Map<String, String> defaults)
      implements Target {}

  /** A bound topic. */
  record Topic(
      NamedConnection connection,
      String name,
      Mapping mapping,
      BoundDefinition.MessageFormat format)
      implements Target {}

  /** A topic that gets the notes and errors, and no rows. */
  record ActivityTopic(NamedConnection connection, String name) implements Target {}
}
