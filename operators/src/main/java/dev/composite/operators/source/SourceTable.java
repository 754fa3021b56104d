package dev.composite.operators.source;

import dev.composite.config.plan.Plan;
import dev.composite.config.plan.SourcePlan;
import dev.composite.operators.flow.Change;
import dev.composite.operators.flow.SourceEvent;
import dev.composite.operators.runtime.Bundle;
import dev.composite.operators.runtime.Bundling;
import dev.composite.operators.runtime.Initializer;
import dev.composite.operators.runtime.MetricGroups;
import dev.composite.operators.runtime.Ports;
import dev.composite.operators.runtime.Tuning;
import dev.composite.operators.state.StateCell;
import java.util.List;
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
  private static final String ROWS = "rows";

  /** A source seldom repeats a key within a bundle, so a large one would gain little. */
  private static final int SHARE_OF_BUNDLE = 8;

  private final Plan plan;
  private final SourcePlan source;
  private final Tuning tuning;

  private transient Ports<Change> ports;
  private transient StateCell rows;
  private transient Bundle<SourceEvent.Upsert> bundle;
  private transient RowDifferences differences;
  private transient Counter recordsIn;

  // If a read confirms every row that is held, there is nothing to sweep for. A restore loses
  // the count, and the next sweep takes it again.
  private transient boolean counted;
  private transient long held;
  private transient long confirmed;

  public SourceTable(Plan plan, SourcePlan source, Tuning tuning) {
    this.plan = plan;
    this.source = source;
    this.tuning = tuning;
  }

  @Override
  @Initializer
  public void connect(Ports<Change> operatorPorts) {
    ports = operatorPorts;
    rows = new StateCell(ports.state(), ROWS);
    bundle = new Bundle<>(tuning.bundleBytes() / SHARE_OF_BUNDLE);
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
      bundle.add(upsert.key(), upsert, upsert.content().size());
      if (bundle.isFull()) {
        bundle.drain(this::apply);
      }
    } else if (event instanceof SourceEvent.EndOfRead end && ports.leads(end.key())) {
      bundle.drain(this::apply);
      if (!counted || confirmed < held) {
        sweep(end.read());
      }
      confirmed = 0;
    }
  }

  @Override
  public void restate() {
    ports.forEachKey(ROWS, key -> differences.restate(key, HeldRow.unpack(rows.get())));
  }

  @Override
  public void endWindow() {
    bundle.drain(this::apply);
    differences.report();
  }

  private void apply(String key, List<SourceEvent.Upsert> upserts) {
    ports.selectKey(key);
    HeldRow before = HeldRow.unpack(rows.get());
    HeldRow after = before;
    for (SourceEvent.Upsert upsert : upserts) {
      after = after.after(upsert, source.isKeyed());
    }
    if (after.read() != SourceEvent.Upsert.CHANGE) {
      confirmed += after.confirmedBy(after.read()) - before.confirmedBy(after.read());
    }
    held += after.copies() - before.copies();
    replace(key, before, after);
  }

  /** Removes the rows that a whole read did not have. */
  private void sweep(long read) {
    held = 0;
    ports.forEachKey(
        ROWS,
        key -> {
          HeldRow before = HeldRow.unpack(rows.get());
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
    rows.set(after.copies() == 0 ? null : after.pack());
    differences.emit(key, before, after);
  }
}
