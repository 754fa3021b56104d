package dev.composite.connectors.jdbc;

import dev.composite.config.connection.NamedConnection;
import dev.composite.config.plan.Plan;
import dev.composite.config.table.TableLayout;
import dev.composite.job.deliver.MappedRows;
import dev.composite.job.deliver.ReadableTarget;
import dev.composite.job.deliver.ReconcilingTarget;
import dev.composite.job.deliver.SinkContext;
import dev.composite.job.deliver.TargetSink;
import dev.composite.job.deliver.Verification;
import java.util.List;
import java.util.Map;

/**
 * A table that is kept equal to a composite.
 *
 * @param deletes whether a removed row is deleted, and not only marked
 * @param events the table of link-broken records
 * @param atomic whether the table goes from one version to the next in one transaction
 */
record BoundTable(
    NamedConnection connection,
    String name,
    Mapping mapping,
    boolean deletes,
    String events,
    List<String> matchOn,
    Map<String, String> defaults,
    boolean atomic)
    implements ReconcilingTarget, ReadableTarget {
  @Override
  public TargetSink open(SinkContext context) {
    return new TableSink(this, context);
  }

  @Override
  public String check(Plan plan, TableLayout layout) {
    return new TableCheck(this, plan, new MappedRows(mapping, layout)).run();
  }

  @Override
  public void compare(Verification verification) {
    new TableVerification(this, verification).run();
  }

  @Override
  public boolean hasRowsOfItsOwn() {
    return matchOn.isEmpty() && TableCheck.hasRowsOfItsOwn(this);
  }
}
