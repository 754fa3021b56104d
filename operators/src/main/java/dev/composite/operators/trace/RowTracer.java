package dev.composite.operators.trace;

import static java.util.Objects.requireNonNull;

import dev.composite.config.plan.Plan;
import dev.composite.config.table.RowTrace;
import dev.composite.config.value.Json;
import dev.composite.operators.flow.Change;
import dev.composite.operators.flow.SubtaskCounts;
import dev.composite.operators.runtime.ChangeFunction;
import dev.composite.operators.runtime.Initializer;
import dev.composite.operators.runtime.Ports;
import java.util.List;
import org.apache.flink.api.common.accumulators.ListAccumulator;

/**
 * Beside the projection, it takes the joined rows of the key that an inquiry is about. What it has
 * found is part of the job's result.
 */
public final class RowTracer extends ChangeFunction<SubtaskCounts> {
  private static final long serialVersionUID = 1;

  /** Without a declared key, the first values of one may be those of many rows. */
  private static final int MOST_KEYS = 20;

  private final Plan plan;

  private transient ListAccumulator<String> traces;

  public RowTracer(Plan plan) {
    this.plan = plan;
  }

  @Override
  @Initializer
  public void connect(Ports<SubtaskCounts> operatorPorts) {
    super.connect(operatorPorts);
    traces = new ListAccumulator<>();
    ports.runtime().addAccumulator(RowTrace.ACCUMULATOR, traces);
  }

  @Override
  public void resend() {
    throw new IllegalStateException("An inquiry never starts from a savepoint");
  }

  @Override
  protected void afterBundle() {
    traces.resetLocal();
    ports
        .keyedState()
        .forEachKey(
            key -> {
              RowTrace trace = new KeyTrace(plan, state, state.load()).summary(key);
              if (trace != null && traces.getLocalValue().size() < MOST_KEYS) {
                traces.add(Json.write(trace));
              }
            });
  }

  @Override
  protected void apply(String key, List<Change> changes) {
    KeyTrace keyTrace = new KeyTrace(plan, state, load(key));
    changes.forEach(change -> keyTrace.add(requireNonNull(change.row()), change.weight()));
    state.save(keyTrace::write);
  }
}
