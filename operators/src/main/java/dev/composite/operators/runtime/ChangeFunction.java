package dev.composite.operators.runtime;

import dev.composite.operators.flow.Batch;
import dev.composite.operators.flow.Change;
import dev.composite.operators.state.KeyState;
import dev.composite.packed.Unpacker;
import java.util.List;
import java.util.Map;

/** Applies bundled {@link Change}s to the state of each one's key. */
public abstract class ChangeFunction<OUT> implements Bundling<OUT> {
  private static final long serialVersionUID = 1;

  protected transient Ports<OUT> ports;
  protected transient KeyState state;
  private transient Bundle<Change> bundle;

  protected abstract void apply(String key, List<Change> changes);

  @Override
  @Initializer
  public void connect(Ports<OUT> operatorPorts) {
    ports = operatorPorts;
    state = new KeyState(ports.keyedState(), ports.tuning().pageEntries());
    bundle = new Bundle<>(Change.FORMAT, Change::key, this::applyAll, ports.tuning());
  }

  @Override
  public final void process(Batch changes) {
    bundle.add(changes);
  }

  @Override
  public void recompute() {
    ports.keyedState().clear();
  }

  @Override
  public final void endWindow() {
    bundle.drain();
    afterBundle();
    state.checkBalanced();
  }

  /** Ends the window's work, once all its changes are applied. */
  protected void afterBundle() {}

  /** Selects a key, and reads what is kept under it. */
  protected Unpacker load(String key) {
    ports.keyedState().select(key);
    return state.load();
  }

  private void applyAll(int group, Map<String, List<Change>> byKey) {
    ports
        .keyedState()
        .forEachOf(
            group,
            byKey.entrySet(),
            Map.Entry::getKey,
            each -> apply(each.getKey(), each.getValue()));
  }
}
