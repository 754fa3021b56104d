package dev.composite.operators.runtime;

import dev.composite.config.connection.RedactedException;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.streaming.api.operators.KeyedProcessOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** Runs a one-input {@link Bundling} function, and ends its window ahead of each barrier. */
public final class BundlingOperator<IN, OUT> extends KeyedProcessOperator<String, IN, OUT> {
  private static final long serialVersionUID = 1;

  private final BundlingLifecycle<OUT> lifecycle;

  public <F extends KeyedProcessFunction<String, IN, OUT> & Bundling<OUT>> BundlingOperator(
      F function, Provenance provenance, Tuning tuning) {
    super(function);
    lifecycle = new BundlingLifecycle<>(function, provenance, tuning);
  }

  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    super.initializeState(context);
    lifecycle.claim(this, context);
  }

  @Override
  public void open() throws Exception {
    super.open();
    lifecycle.open(this, output);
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
    lifecycle.endWindow();
  }

  @Override
  public void finish() throws Exception {
    lifecycle.endWindow();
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
    lifecycle.snapshot();
  }

  @Override
  public void close() throws Exception {
    lifecycle.close();
    super.close();
  }
}
