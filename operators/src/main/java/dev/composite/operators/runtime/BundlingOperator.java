package dev.composite.operators.runtime;

import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.streaming.api.operators.KeyedProcessOperator;

/** Runs a one-input {@link Bundling} function, and ends its window ahead of each barrier. */
public final class BundlingOperator<IN, OUT> extends KeyedProcessOperator<String, IN, OUT> {
  private static final long serialVersionUID = 1;

  private final Bundling<OUT> function;
  private final Provenance provenance;
  private transient Provenance.Start start;

  public <F extends KeyedProcessFunction<String, IN, OUT> & Bundling<OUT>> BundlingOperator(
      F function, Provenance provenance) {
    super(function);
    this.function = function;
    this.provenance = provenance;
  }

  @Override
  @Initializer
  public void initializeState(StateInitializationContext context) throws Exception {
    super.initializeState(context);
    start = provenance.claim(context);
  }

  @Override
  public void open() throws Exception {
    super.open();
    function.connect(new Ports<>(this, output, start != Provenance.Start.EMPTY));
    if (start == Provenance.Start.ADOPTED) {
      function.restate();
    }
  }

  @Override
  public void prepareSnapshotPreBarrier(long checkpointId) {
    function.endWindow();
  }

  @Override
  public void finish() throws Exception {
    function.endWindow();
    super.finish();
  }
}
