package dev.composite.flink;

import dev.composite.config.connection.RedactedException;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.streaming.api.operators.KeyedProcessOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * Runs a keyed function with its {@link OperatorHooks}, and redacts a failure that may quote a row.
 */
public final class HookedOperator<IN, OUT> extends KeyedProcessOperator<String, IN, OUT> {
  private static final long serialVersionUID = 1;

  private final OperatorHooks<OUT> hooks;

  public HookedOperator(KeyedProcessFunction<String, IN, OUT> function, OperatorHooks<OUT> hooks) {
    super(function);
    this.hooks = hooks;
  }

  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    super.initializeState(context);
    hooks.initializeState(new OperatorContext<>(this, output), context);
  }

  @Override
  public void open() throws Exception {
    super.open();
    hooks.open(new OperatorContext<>(this, output));
  }

  @Override
  public void processElement(StreamRecord<IN> record) throws Exception {
    try {
      super.processElement(record);
    } catch (Exception failure) {
      RedactedException.throwIfQuoting(failure);
      throw failure;
    }
  }

  @Override
  public void prepareSnapshotPreBarrier(long checkpointId) {
    hooks.flush();
  }

  @Override
  public void finish() throws Exception {
    hooks.flush();
    super.finish();
  }

  /** The function selects keys itself, far less often than records come. */
  @Override
  public boolean hasKeyContext1() {
    return false;
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    super.snapshotState(context);
    hooks.snapshot();
  }

  @Override
  public void close() throws Exception {
    hooks.close();
    super.close();
  }
}
