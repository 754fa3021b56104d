package dev.composite.operators.join;

import static java.util.Objects.requireNonNull;

import dev.composite.config.plan.Plan;
import dev.composite.config.plan.StagePlan;
import dev.composite.operators.flow.Change;
import dev.composite.operators.flow.Parcel;
import dev.composite.operators.flow.Router;
import dev.composite.operators.runtime.Bundle;
import dev.composite.operators.runtime.Bundling;
import dev.composite.operators.runtime.Initializer;
import dev.composite.operators.runtime.Ports;
import dev.composite.operators.runtime.Tuning;
import dev.composite.operators.state.KeyState;
import java.util.List;
import org.apache.flink.streaming.api.functions.co.KeyedCoProcessFunction;
import org.apache.flink.util.Collector;

/**
 * The link of the join chain for a source that is matched with {@code asOf}. It is keyed by the
 * other match entries, and multiplies nothing.
 */
public final class AsOfStage extends KeyedCoProcessFunction<String, Parcel, Parcel, Change>
    implements Bundling<Change> {
  private static final long serialVersionUID = 1;

  private final Plan plan;
  private final int index;
  private final Tuning tuning;

  private transient Ports<Change> ports;
  private transient KeyState state;
  private transient Bundle<Change> bundle;
  private transient StageOutput output;
  private transient KeyFindings findings;

  public AsOfStage(Plan plan, int index, Tuning tuning) {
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
  }

  @Override
  public void resend() {
    ports
        .shelf()
        .forEachKey(key -> findings.emit(key, new KeyFindings.Sides(0, 0), load().sides()));
  }

  @Override
  public void endWindow() {
    bundle.drain();
    state.checkBalanced();
  }

  private void apply(String key, List<Change> changes) {
    changes.forEach(output::passUnjoined);
    changes.removeIf(Change::isUnmatchable);
    if (!changes.isEmpty()) {
      ports.shelf().select(key);
      AsOfKey rows = load();
      KeyFindings.Sides before = rows.sides();
      rows.apply(changes, output::pass);
      findings.emit(key, before, rows.sides());
      state.save(rows::write);
    }
  }

  private AsOfKey load() {
    StagePlan stage = plan.stages().get(index);
    return new AsOfKey(
        new AsOfOrder(plan, requireNonNull(stage.asOf())),
        stage.steps().get(0).type().keepsUnmatchedLeft(),
        state,
        state.load());
  }
}
