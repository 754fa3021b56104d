package dev.composite.flink;

import dev.composite.config.connection.RedactedException;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.functions.co.KeyedCoProcessFunction;
import org.apache.flink.streaming.api.operators.co.KeyedCoProcessOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** Runs a keyed function with two inputs, as a {@link HookedOperator} does with one. */
public final class HookedCoOperator<IN, OUT> extends KeyedCoProcessOperator<String, IN, IN, OUT> {
  private static final long serialVersionUID = 1;

  private final OperatorHooks<OUT> hooks;

  public HookedCoOperator(
      KeyedCoProcessFunction<String, IN, IN, OUT> function, OperatorHooks<OUT> hooks) {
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
  public void processElement1(StreamRecord<IN> record) throws Exception {
    try {
      super.processElement1(record);
    } catch (Exception failure) {
      RedactedException.throwIfQuoting(failure);
      throw failure;
    }
  }

  @Override
  public void processElement2(StreamRecord<IN> record) throws Exception {
    try {
      super.processElement2(record);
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
  public boolean hasKeyContext2() {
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
