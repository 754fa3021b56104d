package dev.composite.operators.rollup;

import dev.composite.config.plan.Plan;
import dev.composite.operators.flow.Change;
import dev.composite.operators.flow.Parcel;
import dev.composite.operators.flow.Update;
import dev.composite.operators.runtime.Bundle;
import dev.composite.operators.runtime.Bundling;
import dev.composite.operators.runtime.Initializer;
import dev.composite.operators.runtime.Ports;
import dev.composite.operators.runtime.Tuning;
import dev.composite.operators.state.KeyState;
import java.util.List;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;

/** Keyed by the output key, it collapses joined rows into the table's rows. */
public final class Projection extends KeyedProcessFunction<String, Parcel, Update>
    implements Bundling<Update> {
  private static final long serialVersionUID = 1;

  private final Plan plan;
  private final Tuning tuning;

  private transient Ports<Update> ports;
  private transient KeyState state;
  private transient Bundle<Change> bundle;
  private transient Projector projector;

  public Projection(Plan plan, Tuning tuning) {
    this.plan = plan;
    this.tuning = tuning;
  }

  @Override
  @Initializer
  public void connect(Ports<Update> operatorPorts) {
    ports = operatorPorts;
    state = new KeyState(ports.shelf(), tuning.pageEntries());
    bundle = new Bundle<>(Change.FORMAT, Change::key, this::apply, tuning);
    projector = new Projector(plan, ports, this::send);
  }

  @Override
  public void processElement(Parcel changes, Context context, Collector<Update> unused) {
    bundle.add(changes);
  }

  @Override
  public void recompute() {
    ports.shelf().clear();
  }

  @Override
  public void resend() {
    ports.shelf().forEachKey(key -> projector.publish(key, projector.read(state, state.load())));
  }

  @Override
  public void endWindow() {
    bundle.drain();
    state.checkBalanced();
    projector.report();
  }

  private void apply(String key, List<Change> changes) {
    ports.shelf().select(key);
    Group group = projector.read(state, state.load());
    changes.forEach(group::addUnjoined);
    projector.publish(key, group);
    state.save(group::write);
  }

  private void send(Update update) {
    switch (update.lane()) {
      case ROWS -> ports.emit(update);
      case FINDINGS -> ports.publish(update);
    }
  }
}
