package dev.composite.operators.runtime;

import dev.composite.operators.flow.Batch;
import dev.composite.operators.flow.Change;
import dev.composite.operators.state.KeyState;
import java.util.List;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;

/** Applies bundled {@link Change}s to the state of each one's key. */
public abstract class ChangeFunction<OUT> extends KeyedProcessFunction<String, Batch, OUT>
    implements Bundling<OUT> {
  private static final long serialVersionUID = 1;

  protected transient Ports<OUT> ports;
  protected transient KeyState state;
  private transient Bundle<Change> bundle;

  /** The key has been selected. */
  protected abstract void apply(String key, List<Change> changes);

  @Override
  @Initializer
  public void connect(Ports<OUT> operatorPorts) {
    ports = operatorPorts;
    state = new KeyState(ports.keyedState(), ports.tuning().pageEntries());
    bundle = new Bundle<>(Change.FORMAT, Change::key, this::selectAndApply, ports.tuning());
  }

  @Override
  public final void processElement(Batch changes, Context context, Collector<OUT> unused) {
    bundle.add(changes);
  }

  @Override
  public final void recompute() {
    ports.keyedState().clear();
  }

  @Override
  public void endWindow() {
    bundle.drain();
    state.checkBalanced();
  }

  private void selectAndApply(String key, List<Change> changes) {
    ports.keyedState().select(key);
    apply(key, changes);
  }
}
