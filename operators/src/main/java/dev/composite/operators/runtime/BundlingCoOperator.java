package dev.composite.operators.runtime;

import static java.util.Objects.requireNonNull;

import dev.composite.operators.state.HeapAccount;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.functions.co.KeyedCoProcessFunction;
import org.apache.flink.streaming.api.operators.co.KeyedCoProcessOperator;
import org.jspecify.annotations.Nullable;

/** Runs a two-input {@link Bundling} function, and ends its window ahead of each barrier. */
public final class BundlingCoOperator<IN, OUT> extends KeyedCoProcessOperator<String, IN, IN, OUT> {
  private static final long serialVersionUID = 1;

  private final Bundling<OUT> function;
  private final Provenance provenance;
  private final Tuning tuning;
  private transient Provenance.Start start;
  private transient @Nullable Ports<OUT> ports;
  private transient @Nullable HeapAccount heap;

  public <F extends KeyedCoProcessFunction<String, IN, IN, OUT> & Bundling<OUT>> BundlingCoOperator(
      F function, Provenance provenance, Tuning tuning) {
    super(function);
    this.function = function;
    this.provenance = provenance;
    this.tuning = tuning;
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
    heap = new HeapAccount(tuning.cacheBytes());
    ports = new Ports<>(this, output, start != Provenance.Start.EMPTY, heap);
    function.connect(ports);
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
    requireNonNull(ports).shelf().logChanges();
  }

  @Override
  public void close() throws Exception {
    if (heap != null) {
      heap.close();
    }
    super.close();
  }
}
