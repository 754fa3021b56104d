package dev.composite.operators.join;

import dev.composite.config.plan.Plan;
import dev.composite.config.plan.StagePlan;
import dev.composite.operators.flow.Change;
import dev.composite.operators.flow.Parcel;
import dev.composite.operators.flow.Router;
import dev.composite.operators.rollup.Group;
import dev.composite.operators.rollup.Projector;
import dev.composite.operators.runtime.Bundle;
import dev.composite.operators.runtime.Bundling;
import dev.composite.operators.runtime.Initializer;
import dev.composite.operators.runtime.Ports;
import dev.composite.operators.runtime.Tuning;
import dev.composite.operators.state.KeyState;
import dev.composite.packed.Unpacker;
import java.util.List;
import java.util.function.BiConsumer;
import org.apache.flink.streaming.api.functions.co.KeyedCoProcessFunction;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/**
 * One link of the join chain, keyed by the normalized join key. Input 1 is the rows so far, and
 * input 2 the sources that match on this key. It emits additions and retractions of joined rows,
 * and unmatched keys to the side.
 *
 * <p>A last stage whose key is the table's key also projects: the key's {@link Group} shares its
 * packed value, and finished rows leave by the side output.
 */
public final class JoinStage extends KeyedCoProcessFunction<String, Parcel, Parcel, Change>
    implements Bundling<Change> {
  private static final long serialVersionUID = 1;

  private final Plan plan;
  private final int index;
  private final Tuning tuning;
  private final boolean findsNearMisses;

  private transient Ports<Change> ports;
  private transient KeyState state;
  private transient Bundle<Change> bundle;
  private transient StageOutput output;
  private transient KeyFindings findings;
  private transient Multiplication multiplication;
  private transient long summarisedSides;
  private transient @Nullable Projector projector;

  public JoinStage(Plan plan, int index, Tuning tuning, boolean findsNearMisses) {
    this.findsNearMisses = findsNearMisses;
    this.plan = plan;
    this.index = index;
    this.tuning = tuning;
  }

  @Override
  @Initializer
  public void connect(Ports<Change> operatorPorts) {
    ports = operatorPorts;
    state = new KeyState(ports.shelf(), tuning.pageEntries());
    bundle = new Bundle<>(Change.FORMAT, Change::key, this::apply, tuning);
    output = new StageOutput(new Router(plan), index, ports);
    findings = new KeyFindings(plan, index, ports::publish);
    multiplication = new Multiplication(plan, stage(), tuning, ports);
    // In a later stage, side 0 is joined rows and no source's own.
    for (int side = index == 0 ? 0 : 1; side < stage().sideCount(); side++) {
      summarisedSides |= plan.sources().get(stage().source(side)).onlySummarised() ? 1L << side : 0;
    }
    boolean projects = index == plan.stages().size() - 1 && plan.lastStageProjects();
    projector = projects ? new Projector(plan, ports, ports::publish) : null;
  }

  @Override
  public void processElement1(Parcel changes, Context context, Collector<Change> unused) {
    bundle.add(changes);
  }

  @Override
  public void processElement2(Parcel changes, Context context, Collector<Change> unused) {
    bundle.add(changes);
  }

  @Override
  public void recompute() {
    ports.shelf().clear();
    multiplication.clear();
  }

  @Override
  public void resend() {
    ports.shelf().forEachKey(this::resend);
  }

  private void resend(String key) {
    Unpacker stored = state.load();
    KeyFindings.Sides sides = KeyFindings.Sides.of(new JoinKey(stage(), state, stored));
    findings.emit(key, new KeyFindings.Sides(0, 0), sides);
    if (projector != null) {
      projector.publish(key, projector.read(state, stored));
    }
  }

  @Override
  public void endWindow() {
    bundle.drain();
    multiplication.joinDeferred(
        key -> update(key, List.of(), (rows, joined) -> rows.joinDeferred(key, joined)));
    state.checkBalanced();
    multiplication.report();
    if (projector != null) {
      projector.report();
    }
  }

  private void apply(String key, List<Change> changes) {
    if (projector == null) {
      changes.forEach(output::passUnjoined);
      changes.removeIf(Change::isUnmatchable);
    }
    if (!changes.isEmpty()) {
      update(key, changes, (rows, joined) -> join(key, rows, changes, joined));
    }
  }

  /** Counts first, so that rows past the cap are never made. */
  private void join(String key, JoinKey rows, List<Change> changes, JoinKey.JoinedRows joined) {
    changes.removeIf(Change::isUnmatchable);
    KeyFindings.Sides sidesBefore = KeyFindings.Sides.of(rows);
    SideCounts countsBefore = rows.sideCounts(summarisedSides);
    rows.count(changes);
    if (multiplication.account(
        key, countsBefore, rows.sideCounts(summarisedSides), rows.isDeferred())) {
      rows.defer(changes);
    } else {
      rows.apply(changes, joined);
    }
    KeyFindings.Sides sides = KeyFindings.Sides.of(rows);
    findings.emit(key, sidesBefore, sides);
    if (findsNearMisses && sides.present() != sidesBefore.present()) {
      NearKey.of(index, stage(), key, sidesBefore.present(), sides.present())
          .forEach(near -> ports.emit(NearKey.SIDE_OUTPUT, near));
    }
  }

  /** Loads a key, has its rows joined into its group or on to the next operator, and saves it. */
  private void update(
      String key, List<Change> changes, BiConsumer<JoinKey, JoinKey.JoinedRows> join) {
    ports.shelf().select(key);
    Unpacker stored = state.load();
    JoinKey rows = new JoinKey(stage(), state, stored);
    if (projector == null) {
      join.accept(rows, output::pass);
      state.save(rows::write);
      return;
    }
    Group group = projector.read(state, stored);
    changes.forEach(group::addUnjoined);
    join.accept(rows, group::addRow);
    projector.publish(key, group);
    state.save(
        packer -> {
          rows.write(packer);
          group.write(packer);
        });
  }

  private StagePlan stage() {
    return plan.stages().get(index);
  }
}
