package dev.composite.connectors.jdbc;

import dev.composite.config.plan.Origin;
import dev.composite.config.plan.SourceContext;
import dev.composite.config.plan.SourceOptions;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A source that is a query's result. */
record QueryOptions(
    @Help("A database query to read.") String query,
    @Help(DatabaseOrigin.LOOKBACK) @Nullable Duration lookback)
    implements SourceOptions {
  @Override
  public Origin plan(SourceContext source) {
    return DatabaseOrigin.of("", query.strip().replaceFirst("[;\\s]+$", ""), lookback, source);
  }
}
