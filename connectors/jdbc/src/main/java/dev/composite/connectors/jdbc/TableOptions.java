package dev.composite.connectors.jdbc;

import dev.composite.config.plan.Origin;
import dev.composite.config.plan.SourceContext;
import dev.composite.config.plan.SourceOptions;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A source that is a table or a view. */
record TableOptions(
    @Help("A database table to read.") @Listed String table,
    @Help(DatabaseOrigin.LOOKBACK) @Nullable Duration lookback)
    implements SourceOptions {
  @Override
  public Origin plan(SourceContext source) {
    return DatabaseOrigin.of(table, "", lookback, source);
  }
}
