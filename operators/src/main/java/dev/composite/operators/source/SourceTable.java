package dev.composite.operators.source;

import dev.composite.config.plan.Plan;
import dev.composite.config.plan.SourcePlan;
import dev.composite.operators.flow.Batch;
import dev.composite.operators.flow.Change;
import dev.composite.operators.flow.SourceEvent;
import dev.composite.operators.runtime.Bundling;
import dev.composite.operators.runtime.Initializer;
import dev.composite.operators.runtime.MetricGroups;
import dev.composite.operators.runtime.Ports;
import dev.composite.operators.state.KeyGroups;
import dev.composite.operators.state.StateCache;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.metrics.Counter;

/**
 * Keeps the last version of each row of one source, and turns upserts and whole reads into
 * retractions and additions. It retracts from its own copy, so a replay changes nothing, and an
 * update to a field that is not in use ends here.
 */
public final class SourceTable implements Bundling<Change> {
  private static final long serialVersionUID = 1;

  private final Plan plan;
  private final SourcePlan source;

  private transient StateCache rows;
  private transient RowDifferences differences;
  private transient Counter recordsIn;

  private transient List<RowCounts> byGroup;

  public SourceTable(Plan plan, SourcePlan source) {
    this.plan = plan;
    this.source = source;
  }

  @Override
  @Initializer
  public void connect(Ports<Change> ports) {
    rows = ports.keyedState();
    differences = new RowDifferences(plan, source, ports);
    byGroup =
        Stream.generate(() -> new RowCounts(!ports.isRestored())).limit(KeyGroups.COUNT).toList();
    recordsIn =
        MetricGroups.source(ports.runtime().getMetricGroup(), plan.id(), source.alias())
            .counter("numRecordsIn");
  }

  @Override
  public void process(Batch events) {
    rows.forEachOf(
        events.address(),
        SourceEvent.FORMAT.readAll(events.records()),
        event -> ((SourceEvent.Keyed) event).key(),
        event -> receive(event, events.address()));
  }

  @Override
  public void recompute() {
    rows.forEachKey(key -> differences.emit(key, HeldRow.NONE, HeldRow.unpack(rows.value())));
  }

  @Override
  public void resend() {
    rows.forEachKey(key -> differences.resend(key, HeldRow.unpack(rows.value())));
  }

  private void receive(SourceEvent event, int group) {
    RowCounts counts = byGroup.get(group);
    if (event instanceof SourceEvent.Upsert upsert) {
      recordsIn.inc();
      apply(upsert, counts);
    } else if (event instanceof SourceEvent.EndOfRead end) {
      if (!counts.isComplete || counts.confirmed < counts.held) {
        sweep(end.read(), group, counts);
      }
      counts.confirmed = 0;
    }
  }

  private void apply(SourceEvent.Upsert upsert, RowCounts counts) {
    HeldRow before = HeldRow.unpack(rows.value());
    HeldRow after = before.after(upsert, source.isKeyed());
    if (after.read() != SourceEvent.Upsert.CHANGE) {
      counts.confirmed += after.confirmedBy(after.read()) - before.confirmedBy(after.read());
    }
    counts.held += after.copies() - before.copies();
    replace(upsert.key(), before, after);
  }

  /** Removes the rows that a whole read did not have. */
  private void sweep(long read, int group, RowCounts counts) {
    counts.held = 0;
    rows.forEachKey(
        group,
        key -> {
          HeldRow before = HeldRow.unpack(rows.value());
          HeldRow after = before.afterEndOf(read);
          counts.held += after.copies();
          replace(key, before, after);
        });
    counts.isComplete = true;
  }

  private void replace(String key, HeldRow before, HeldRow after) {
    if (after.equals(before)) {
      return;
    }
    rows.setValue(after.copies() == 0 ? null : after.pack());
    differences.emit(key, before, after);
  }

  /**
   * The rows of one key group. If a read confirms all that are held, there is nothing to sweep for.
   * A restore loses the count, and the next sweep takes it again.
   */
  private static final class RowCounts {
    boolean isComplete;
    long held;
    long confirmed;

    RowCounts(boolean isComplete) {
      this.isComplete = isComplete;
    }
  }
}
