package dev.composite.config.plan;

import dev.composite.config.connection.NamedConnection;
import java.io.Serializable;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where a source's records come from. */
public sealed interface Origin extends Serializable
    permits FileOrigin, DatabaseOrigin, TopicOrigin, CompositeOrigin {

  /** The file, table, topic or composite, as messages name it. */
  String location();

  Reading reading();

  /** The connection that it is read through, if any. */
  default Optional<NamedConnection> through() {
    return Optional.empty();
  }

  /**
   * How records are taken, wherever they come from.
   *
   * @param changes whether a read only adds and updates
   * @param decimalMark null unless it is declared
   * @param every the time between two looks at the source
   */
  record Reading(
      boolean changes,
      boolean debezium,
      @Nullable Character decimalMark,
      boolean failsOnBadRecord,
      Duration every)
      implements Serializable {}

  /** Whether a record takes the place of an earlier one, even when it is itself left out. */
  default boolean isChangelog() {
    return reading().changes() || reading().debezium();
  }

  /** Whether records come with an identity of their own, which serves where there is no key. */
  default boolean identifiesRows() {
    return this instanceof TopicOrigin || this instanceof CompositeOrigin;
  }
}
