package dev.composite.operators.runtime;

import dev.composite.config.connection.RedactedException;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.functions.co.KeyedCoProcessFunction;
import org.apache.flink.streaming.api.operators.co.KeyedCoProcessOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** Runs a two-input {@link Bundling} function, and ends its window ahead of each barrier. */
public final class BundlingCoOperator<IN, OUT> extends KeyedCoProcessOperator<String, IN, IN, OUT> {
  private static final long serialVersionUID = 1;

  private final BundlingLifecycle<OUT> lifecycle;

  public <F extends KeyedCoProcessFunction<String, IN, IN, OUT> & Bundling<OUT>> BundlingCoOperator(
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
  public boolean hasKeyContext2() {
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
