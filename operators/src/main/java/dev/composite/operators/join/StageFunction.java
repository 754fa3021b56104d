package dev.composite.operators.join;

import dev.composite.config.plan.Plan;
import dev.composite.config.plan.StagePlan;
import dev.composite.operators.flow.Batch;
import dev.composite.operators.flow.Change;
import dev.composite.operators.flow.Router;
import dev.composite.operators.runtime.Bundle;
import dev.composite.operators.runtime.Bundling;
import dev.composite.operators.runtime.Initializer;
import dev.composite.operators.runtime.Ports;
import dev.composite.operators.state.KeyState;
import java.util.List;
import org.apache.flink.streaming.api.functions.co.KeyedCoProcessFunction;
import org.apache.flink.util.Collector;

/** One link of the join chain. Input 1 is the rows so far, and input 2 the sources that it adds. */
public abstract class StageFunction extends KeyedCoProcessFunction<String, Batch, Batch, Change>
    implements Bundling<Change> {
  private static final long serialVersionUID = 1;

  final Plan plan;
  final int index;
  transient Ports<Change> ports;
  transient KeyState state;
  transient Bundle<Change> bundle;
  transient StageOutput output;
  transient KeyFindings findings;

  StageFunction(Plan plan, int index) {
    this.plan = plan;
    this.index = index;
  }

  abstract void apply(String key, List<Change> changes);

  @Override
  @Initializer
  public void connect(Ports<Change> operatorPorts) {
    ports = operatorPorts;
    state = new KeyState(ports.keyedState(), ports.tuning().pageEntries());
    bundle = new Bundle<>(Change.FORMAT, Change::key, this::apply, ports.tuning());
    output = new StageOutput(new Router(plan), index, ports);
    findings = new KeyFindings(plan, index, ports::publish);
  }

  @Override
  public final void processElement1(Batch changes, Context context, Collector<Change> unused) {
    bundle.add(changes);
  }

  @Override
  public final void processElement2(Batch changes, Context context, Collector<Change> unused) {
    bundle.add(changes);
  }

  @Override
  public void recompute() {
    ports.keyedState().clear();
  }

  StagePlan stage() {
    return plan.stages().get(index);
  }
}
