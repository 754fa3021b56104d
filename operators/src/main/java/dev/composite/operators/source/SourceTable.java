package dev.composite.operators.source;

import dev.composite.config.plan.Plan;
import dev.composite.config.plan.SourcePlan;
import dev.composite.operators.flow.Change;
import dev.composite.operators.flow.SourceEvent;
import dev.composite.operators.runtime.Bundling;
import dev.composite.operators.runtime.Initializer;
import dev.composite.operators.runtime.MetricGroups;
import dev.composite.operators.runtime.Ports;
import dev.composite.operators.state.CachedShelf;
import org.apache.flink.metrics.Counter;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;

/**
 * Keeps the last version of each row of one source, and turns upserts and whole reads into
 * retractions and additions. It retracts from its own copy, so a replay changes nothing, and an
 * update to a field that is not in use ends here.
 */
public final class SourceTable extends KeyedProcessFunction<String, SourceEvent, Change>
    implements Bundling<Change> {
  private static final long serialVersionUID = 1;

  private final Plan plan;
  private final SourcePlan source;

  private transient Ports<Change> ports;
  private transient CachedShelf rows;
  private transient RowDifferences differences;
  private transient Counter recordsIn;

  // If a read confirms every row that is held, there is nothing to sweep for. A restore loses
  // the count, and the next sweep takes it again.
  private transient boolean counted;
  private transient long held;
  private transient long confirmed;

  public SourceTable(Plan plan, SourcePlan source) {
    this.plan = plan;
    this.source = source;
  }

  @Override
  @Initializer
  public void connect(Ports<Change> operatorPorts) {
    ports = operatorPorts;
    rows = ports.shelf();
    differences = new RowDifferences(plan, source, ports);
    counted = !ports.isRestored();
    recordsIn =
        MetricGroups.source(getRuntimeContext().getMetricGroup(), plan.id(), source.alias())
            .counter("numRecordsIn");
  }

  @Override
  public void processElement(SourceEvent event, Context context, Collector<Change> unused) {
    if (event instanceof SourceEvent.Upsert upsert) {
      recordsIn.inc();
      apply(upsert);
    } else if (event instanceof SourceEvent.EndOfRead end && ports.leads(end.key())) {

      if (!counted || confirmed < held) {
        sweep(end.read());
      }
      confirmed = 0;
    }
  }

  @Override
  public void restate() {
    rows.forEachKey(key -> differences.restate(key, HeldRow.unpack(rows.value())));
  }

  @Override
  public void endWindow() {

    differences.report();
  }

  private void apply(SourceEvent.Upsert upsert) {
    rows.select(upsert.key());
    HeldRow before = HeldRow.unpack(rows.value());
    HeldRow after = before.after(upsert, source.isKeyed());
    if (after.read() != SourceEvent.Upsert.CHANGE) {
      confirmed += after.confirmedBy(after.read()) - before.confirmedBy(after.read());
    }
    held += after.copies() - before.copies();
    replace(upsert.key(), before, after);
  }

  /** Removes the rows that a whole read did not have. */
  private void sweep(long read) {
    held = 0;
    rows.forEachKey(
        key -> {
          HeldRow before = HeldRow.unpack(rows.value());
          HeldRow after = before.afterEndOf(read);
          held += after.copies();
          replace(key, before, after);
        });
    counted = true;
  }

  private void replace(String key, HeldRow before, HeldRow after) {
    if (after.equals(before)) {
      return;
    }
    rows.setValue(after.copies() == 0 ? null : after.pack());
    differences.emit(key, before, after);
  }
}
