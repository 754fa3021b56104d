package dev.composite.config.plan;

import dev.composite.config.connection.NamedConnection;
import dev.composite.config.definition.Kind;
import dev.composite.config.definition.Settings;
import dev.composite.spi.Format;
import java.io.Serializable;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where a source's records come from. A connector's is a record that implements one of the source
 * types in {@code spi}. It travels in the job graph, and a running job restarts when it changes.
 */
public interface Origin extends Serializable {
  /** The file, table, topic or composite, as messages name it. */
  String location();

  Reading reading();

  /** The connection that it is read through, if any. */
  default @Nullable NamedConnection connection() {
    return null;
  }

  /**
   * How records are taken, wherever they come from.
   *
   * @param changes whether a read only adds and updates
   * @param decimalMark null unless it is declared
   * @param mixesCurrencies whether a field's amounts may be in several currencies
   * @param every the time between two looks at the source
   * @param settings the source's own properties, and its format's
   * @param expectedFields those that the definition reads, in their loosest form
   * @param zone of times that name none
   */
  record Reading(
      boolean changes,
      boolean debezium,
      @Nullable Character decimalMark,
      boolean mixesCurrencies,
      boolean failsOnBadRecord,
      Duration every,
      Settings settings,
      Set<String> expectedFields,
      ZoneId zone)
      implements Serializable {

    /** All that are installed, in the order of their names. */
    public List<Format> formats() {
      Kind kind = settings.kind();
      return kind == null ? List.of() : kind.connectors().formats();
    }

    /** Empty if there is none of that name. */
    public Optional<Format> formatNamed(@Nullable String name) {
      return formats().stream()
          .filter(format -> name != null && format.names().contains(name))
          .findFirst();
    }
  }

  /** Whether a record takes the place of an earlier one, even when it is itself left out. */
  default boolean isChangelog() {
    return reading().changes() || reading().debezium() || isLog();
  }

  /** Whether its records flow in without polls. The older ones may exist nowhere else. */
  default boolean isStream() {
    return false;
  }

  /**
   * Whether it is read as a snapshot and then from its database's log, with the other such sources
   * of its connection.
   */
  default boolean isLog() {
    return false;
  }

  /** Whether records come with an identity of their own, which serves where there is no key. */
  default boolean identifiesRows() {
    return isStream() || isLog();
  }
}
