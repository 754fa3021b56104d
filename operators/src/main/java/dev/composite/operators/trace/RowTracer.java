package dev.composite.operators.trace;

import static java.util.Objects.requireNonNull;

import dev.composite.config.plan.Plan;
import dev.composite.config.table.RowTrace;
import dev.composite.config.value.Json;
import dev.composite.operators.flow.Change;
import dev.composite.operators.flow.Parcel;
import dev.composite.operators.flow.Tally;
import dev.composite.operators.runtime.Bundle;
import dev.composite.operators.runtime.Bundling;
import dev.composite.operators.runtime.Initializer;
import dev.composite.operators.runtime.Ports;
import dev.composite.operators.runtime.Tuning;
import dev.composite.operators.state.KeyState;
import java.util.List;
import org.apache.flink.api.common.accumulators.ListAccumulator;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;

/**
 * Beside the projection, it takes the joined rows of the key that an inquiry is about. What it has
 * found is part of the job's result.
 */
public final class RowTracer extends KeyedProcessFunction<String, Parcel, Tally>
    implements Bundling<Tally> {
  private static final long serialVersionUID = 1;

  /** Without a declared key, the first values of one may be those of many rows. */
  private static final int MOST_KEYS = 20;

  private final Plan plan;
  private final Tuning tuning;

  private transient Ports<Tally> ports;
  private transient KeyState state;
  private transient Bundle<Change> bundle;
  private transient ListAccumulator<String> traces;

  public RowTracer(Plan plan, Tuning tuning) {
    this.plan = plan;
    this.tuning = tuning;
  }

  @Override
  @Initializer
  public void connect(Ports<Tally> operatorPorts) {
    ports = operatorPorts;
    state = new KeyState(ports.shelf(), tuning.pageEntries());
    bundle = new Bundle<>(Change.FORMAT, Change::key, this::apply, tuning);
    traces = new ListAccumulator<>();
    getRuntimeContext().addAccumulator(RowTrace.ACCUMULATOR, traces);
  }

  @Override
  public void processElement(Parcel changes, Context context, Collector<Tally> unused) {
    bundle.add(changes);
  }

  @Override
  public void resend() {
    throw new IllegalStateException("An inquiry never starts from a savepoint");
  }

  @Override
  public void endWindow() {
    bundle.drain();
    traces.resetLocal();
    ports
        .shelf()
        .forEachKey(
            key -> {
              RowTrace trace = new KeyTrace(plan, state, state.load()).summary(key);
              if (trace != null && traces.getLocalValue().size() < MOST_KEYS) {
                traces.add(Json.write(trace));
              }
            });
  }

  private void apply(String key, List<Change> changes) {
    ports.shelf().select(key);
    KeyTrace keyTrace = new KeyTrace(plan, state, state.load());
    changes.forEach(change -> keyTrace.add(requireNonNull(change.row()), change.weight()));
    state.save(keyTrace::write);
  }
}
