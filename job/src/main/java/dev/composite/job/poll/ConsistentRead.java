package dev.composite.job.poll;

import dev.composite.config.connection.NamedConnection;
import dev.composite.config.plan.SourcePlan;
import dev.composite.spi.RecordSource;
import dev.composite.spi.SharedRead;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.api.connector.source.Boundedness;
import org.jspecify.annotations.Nullable;

/**
 * The one state of a connection in which a poll reads all the sources of its group, so that no
 * window has only part of a transaction that changed several of them.
 */
final class ConsistentRead implements AutoCloseable {
  private final @Nullable NamedConnection connection;
  private @Nullable SharedRead shared;

  ConsistentRead(List<SourcePlan> group) {
    connection = group.size() > 1 ? group.get(0).origin().connection() : null;
  }

  /**
   * Groups the sources that have one connection and one interval, if it can give them one state. A
   * build reads once, so there the interval does not count.
   */
  static Collection<List<SourcePlan>> groups(List<SourcePlan> sources, Boundedness boundedness) {
    Map<List<Object>, List<SourcePlan>> groups = new LinkedHashMap<>();
    for (SourcePlan source : sources) {
      Duration every =
          boundedness == Boundedness.BOUNDED ? Duration.ZERO : source.origin().reading().every();
      NamedConnection connection = source.origin().connection();
      List<Object> key =
          connection != null && source.origin() instanceof RecordSource && shares(connection)
              ? List.of(connection.name(), every)
              : List.of(source.index());
      groups.computeIfAbsent(key, absent -> new ArrayList<>()).add(source);
    }
    return groups.values();
  }

  /** The source as it is at this moment, which begins with the first read after {@link #close}. */
  RecordSource of(RecordSource source) {
    if (shared == null && connection != null) {
      shared = connection.connector().sharedRead(connection).orElseThrow();
    }
    return shared == null ? source : shared.of(source);
  }

  @Override
  public void close() {
    if (shared != null) {
      shared.close();
      shared = null;
    }
  }

  private static boolean shares(NamedConnection connection) {
    Optional<SharedRead> shared = connection.connector().sharedRead(connection);
    shared.ifPresent(SharedRead::close);
    return shared.isPresent();
  }
}
