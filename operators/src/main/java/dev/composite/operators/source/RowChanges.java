package dev.composite.operators.source;

import dev.composite.config.plan.OutputPlan;
import dev.composite.config.plan.Plan;
import dev.composite.config.plan.SourcePlan;
import dev.composite.config.value.Value;
import dev.composite.operators.flow.Change;
import dev.composite.operators.flow.JoinedRow;
import dev.composite.operators.flow.Router;
import dev.composite.operators.flow.RowFilter;
import dev.composite.operators.flow.SourceContent;
import dev.composite.operators.flow.SubtaskCounts;
import dev.composite.operators.rollup.Combiner;
import dev.composite.operators.rollup.Contribution;
import dev.composite.operators.rollup.GroupLayout;
import dev.composite.operators.runtime.Ports;
import dev.composite.packed.Packed;
import dev.composite.packed.Packer;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sends one source's rows on their way, with as little of each as the rest of the graph needs. */
final class RowChanges implements RowOutlet {
  private final Plan plan;
  private final SourcePlan source;
  private final Router router;
  private final RowFilter filter;
  private final int stage;
  private final int side;
  private final BitSet dropped = new BitSet();
  private final Packer packer = new Packer();
  private final List<OutputPlan.Rollup> summarised;
  private final boolean countsRecords;
  private final boolean isAnonymous;
  private final Ports<Change> ports;
  private final Combiner combiner;
  private final Ports.RunningSum rows;
  private final Ports.RunningSum rejected;

  RowChanges(Plan plan, SourcePlan source, Ports<Change> ports) {
    this.plan = plan;
    this.source = source;
    this.ports = ports;
    rows = ports.runningSum(SubtaskCounts.Sum.SOURCE_ROWS, source.index());
    rejected = ports.runningSum(SubtaskCounts.Sum.REJECTED_ROWS, source.index());
    isAnonymous = plan.isAnonymous(source);
    combiner = new Combiner(plan, source.index(), isAnonymous && ports.isBuild(), ports);
    router = new Router(plan);
    filter = new RowFilter(plan);
    dropped.set(0, source.fields().size());
    source.carried().forEach(dropped::clear);
    stage = Router.stageOf(source.index(), plan);
    side =
        source.index() == 0 || plan.stages().isEmpty()
            ? 0
            : source.index() - plan.stages().get(stage).source(1) + 1;
    summarised =
        GroupLayout.of(plan.output()).accumulated().stream()
            .filter(rollup -> rollup.summarised() && rollup.counts(source.index()))
            .toList();
    countsRecords =
        plan.output().rollups().stream().anyMatch(rollup -> rollup.countsRecordsOf(source.index()));
  }

  /**
   * A new day changes every row that carries it, and most of them make no difference from here on.
   */
  @Override
  public void replace(String identity, SourceContent old, SourceContent current) {
    Change removal = changeOf(identity, old, -1);
    Change addition = changeOf(identity, current, 1);
    if (removal != null && addition != null && source.isDated() && addition.undoes(removal)) {
      return;
    }
    if (removal != null) {
      ports.emit(removal);
    }
    if (addition != null) {
      ports.emit(addition);
    }
  }

  /**
   * Null if there is nothing to send now. A row that the composite's {@code where} rejects still
   * takes part in a join, whose notes describe all rows.
   */
  private @Nullable Change changeOf(String identity, SourceContent content, int weight) {
    List<Value> values = content.values();
    if (values == null) {
      return null;
    }
    rows.add(weight);
    JoinedRow.SourceRow whole = new JoinedRow.SourceRow(source.index(), identity, values);
    if (plan.dedupsByContent()) {
      whole = new JoinedRow.SourceRow(source.index(), byContent(whole, content), values);
    }
    JoinedRow row = new JoinedRow(List.of(whole));
    Value verdict = filter.evaluateAt(source.index(), row);
    boolean counts = verdict == null || verdict.equals(Value.TRUE);
    rejected.add(counts ? 0 : weight);
    if (counts || !plan.stages().isEmpty() || verdict instanceof Value.Failure) {
      boolean combines = counts && combiner.isOn();
      Packed summary = counts && !combines ? summarise(row) : null;
      Change change = router.route(stage, side, row, narrow(whole, verdict), summary, weight);
      if (change != null && combines) {
        combiner.add(change, row);
      } else {
        return change;
      }
    }
    return null;
  }

  @Override
  public void flush() {
    combiner.flush();
  }

  /** A row's hash, after that or the key of its record if a roll-up counts those. */
  private String byContent(JoinedRow.SourceRow row, SourceContent content) {
    String hash = '"' + content.contentHash() + '"';
    if (!countsRecords) {
      return hash;
    }
    String identity = row.identity();
    return (source.isKeyed() ? row.record() : identity.substring(0, identity.indexOf(',')))
        + ","
        + hash;
  }

  /** Anonymous rows lose their identity too, so that a join sees like ones as one. */
  private Packed narrow(JoinedRow.SourceRow whole, @Nullable Value verdict) {
    List<Value> values = whole.values();
    JoinedRow.SourceRow.writeStart(
        whole.source(),
        isAnonymous ? "" : whole.identity(),
        values.size() + (verdict == null ? 0 : 1),
        packer.clear());
    for (int position = 0; position < values.size(); position++) {
      packer.writeValue(dropped.get(position) ? Value.EMPTY : values.get(position));
    }
    if (verdict != null) {
      packer.writeValue(verdict);
    }
    return packer.pack();
  }

  private @Nullable Packed summarise(JoinedRow row) {
    if (summarised.isEmpty()) {
      return null;
    }
    packer.clear().writeLong(source.index());
    for (int index = 0; index < summarised.size(); index++) {
      OutputPlan.Rollup rollup = summarised.get(index);
      Contribution.of(rollup, row, plan.zone()).write(packer);
      if (rollup.countsRecordsOf(source.index())) {
        packer.writeText(row.part(source.index()).record());
      }
    }
    return packer.pack();
  }
}
