package dev.composite.operators.source;

import dev.composite.config.plan.Calculation;
import dev.composite.config.plan.OutputPlan;
import dev.composite.config.plan.Plan;
import dev.composite.config.plan.SourcePlan;
import dev.composite.config.table.ActivityCode;
import dev.composite.config.table.Finding;
import dev.composite.config.value.Value;
import dev.composite.operators.codec.Packed;
import dev.composite.operators.codec.Packer;
import dev.composite.operators.flow.Change;
import dev.composite.operators.flow.JoinedRow;
import dev.composite.operators.flow.Router;
import dev.composite.operators.flow.RunningSum;
import dev.composite.operators.flow.SourceContent;
import dev.composite.operators.flow.Tally;
import dev.composite.operators.flow.Update;
import dev.composite.operators.rollup.GroupLayout;
import dev.composite.operators.runtime.Ports;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Emits the difference between two versions of what a source holds under a key. */
final class RowDifferences {
  private final Plan plan;
  private final SourcePlan source;
  private final Router router;
  private final int stage;
  private final int side;
  private final int[] dropped;
  private final List<Calculation> summarised;
  private final Ports<Change> ports;
  private final RunningSum rows;

  RowDifferences(Plan plan, SourcePlan source, Ports<Change> ports) {
    this.plan = plan;
    this.source = source;
    this.ports = ports;
    rows = new RunningSum(Tally.Sum.SOURCE_ROWS, source.index());
    router = new Router(plan);
    dropped =
        IntStream.range(0, source.fields().size())
            .filter(position -> !source.carried().contains(position))
            .toArray();
    stage = Router.stageOf(source.index(), plan);
    side =
        source.index() == 0 || plan.stages().isEmpty()
            ? 0
            : source.index() - plan.stages().get(stage).source(1) + 1;
    summarised =
        GroupLayout.of(plan.output()).accumulated().stream()
            .filter(rollup -> rollup.summarised() && rollup.counts(source.index()))
            .map(OutputPlan.Rollup::input)
            .toList();
  }

  void emit(String key, HeldRow before, HeldRow after) {
    if (isDuplicate(before) != isDuplicate(after)) {
      emitDuplicate(key, isDuplicate(after));
    }
    int unchanged =
        before.content().equals(after.content()) ? Math.min(before.copies(), after.copies()) : 0;
    int copies = Math.max(before.copies(), after.copies());
    if (unchanged == copies) {
      return;
    }
    SourceContent old =
        before.copies() == 0 ? SourceContent.NOTHING : SourceContent.unpack(before.content());
    SourceContent current = SourceContent.unpack(after.content());
    for (int copy = unchanged + 1; copy <= copies; copy++) {
      emitCopy(
          identity(key, copy),
          copy <= before.copies() ? old : SourceContent.NOTHING,
          copy <= after.copies() ? current : SourceContent.NOTHING);
    }
  }

  /** Tells the monitor how many rows the source has gained. */
  void report() {
    rows.report(ports::count);
  }

  /** Lists again what is wrong with a row. */
  void restate(String key, HeldRow row) {
    if (isDuplicate(row)) {
      emitDuplicate(key, true);
    }
    for (Finding finding : SourceContent.unpack(row.content()).findings()) {
      for (int copy = 1; copy <= row.copies(); copy++) {
        ports.publish(Update.listing(finding, identity(key, copy)));
      }
    }
  }

  private void emitDuplicate(String key, boolean isListed) {
    Finding duplicate = Finding.ofSource(ActivityCode.DUPLICATE_KEYS, source.alias(), key, "");
    ports.publish(isListed ? Update.listing(duplicate, key) : Update.clearing(duplicate, key));
  }

  private void emitCopy(String identity, SourceContent old, SourceContent current) {
    if (!Objects.equals(old.values(), current.values())
        || !old.contentHash().equals(current.contentHash())) {
      emitRow(identity, old, -1);
      emitRow(identity, current, 1);
    }
    if (!old.findings().equals(current.findings())) {
      old.findings().forEach(finding -> ports.publish(Update.clearing(finding, identity)));
      current.findings().forEach(finding -> ports.publish(Update.listing(finding, identity)));
    }
  }

  private void emitRow(String identity, SourceContent content, int weight) {
    List<Value> values = content.values();
    if (values == null) {
      return;
    }
    rows.add(weight);
    JoinedRow.Part whole =
        new JoinedRow.Part(
            source.index(),
            plan.dedupsByContent() ? '"' + content.contentHash() + '"' : identity,
            values);
    JoinedRow row = new JoinedRow(List.of(whole));
    Change change = router.route(stage, side, row, narrow(whole).pack(), summarise(row), weight);
    if (change != null) {
      ports.emit(change);
    }
  }

  /** Rows that are only summarised lose their identity too, so that a join sees them as one. */
  private JoinedRow.Part narrow(JoinedRow.Part whole) {
    if (dropped.length == 0 && !source.onlySummarised()) {
      return whole;
    }
    List<Value> values = new ArrayList<>(whole.values());
    for (int position : dropped) {
      values.set(position, Value.EMPTY);
    }
    return new JoinedRow.Part(
        whole.source(), source.onlySummarised() ? "" : whole.identity(), values);
  }

  private @Nullable Packed summarise(JoinedRow row) {
    if (summarised.isEmpty()) {
      return null;
    }
    Packer packer = new Packer();
    packer.writeLong(source.index());
    summarised.forEach(input -> packer.writeValue(input.evaluate(row, plan.zone())));
    return packer.pack();
  }

  private String identity(String key, int copy) {
    String parts = key.substring(1, key.length() - 1);
    return source.isKeyed() ? parts : parts + "," + copy;
  }

  private boolean isDuplicate(HeldRow row) {
    return source.isKeyed() && row.sightings() > 1;
  }
}
