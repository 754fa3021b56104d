package dev.composite.operators.runtime;

import static java.util.Objects.requireNonNull;

import dev.composite.config.connection.RedactedException;
import dev.composite.flink.HookedCoOperator;
import dev.composite.flink.HookedOperator;
import dev.composite.flink.OperatorContext;
import dev.composite.flink.OperatorHooks;
import dev.composite.operators.state.HeapAccount;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.streaming.api.functions.co.KeyedCoProcessFunction;
import org.jspecify.annotations.Nullable;

/** Takes a {@link Bundling} function from its restore to its close, for either kind of operator. */
public final class BundlingLifecycle<OUT> implements OperatorHooks<OUT> {
  private static final long serialVersionUID = 1;

  private final Bundling<OUT> function;
  private final StateOwner stateOwner;
  private final Tuning tuning;

  private transient StateOwner.Restore start;
  private transient @Nullable Ports<OUT> ports;
  private transient @Nullable HeapAccount heap;

  private BundlingLifecycle(Bundling<OUT> function, StateOwner stateOwner, Tuning tuning) {
    this.function = function;
    this.stateOwner = stateOwner;
    this.tuning = tuning;
  }

  public static <IN, OUT, F extends KeyedProcessFunction<String, IN, OUT> & Bundling<OUT>>
      HookedOperator<IN, OUT> operator(F function, StateOwner stateOwner, Tuning tuning) {
    return new HookedOperator<>(function, new BundlingLifecycle<>(function, stateOwner, tuning));
  }

  public static <IN, OUT, F extends KeyedCoProcessFunction<String, IN, IN, OUT> & Bundling<OUT>>
      HookedCoOperator<IN, OUT> coOperator(F function, StateOwner stateOwner, Tuning tuning) {
    return new HookedCoOperator<>(function, new BundlingLifecycle<>(function, stateOwner, tuning));
  }

  @Override
  @Initializer
  public void initializeState(OperatorContext<OUT> operator, StateInitializationContext state)
      throws Exception {
    start = stateOwner.claim(operator, state);
  }

  @Override
  public void open(OperatorContext<OUT> operator) throws Exception {
    heap = new HeapAccount(tuning.cacheBytes());
    ports = new Ports<>(operator, start != StateOwner.Restore.EMPTY, heap, tuning);
    function.connect(ports);
    if (start == StateOwner.Restore.OUTDATED) {
      function.recompute();
    } else if (start == StateOwner.Restore.ADOPTED) {
      function.resend();
    }
  }

  @Override
  public void flush() {
    try {
      function.endWindow();
    } catch (RuntimeException failure) {
      RedactedException.throwIfQuoting(failure);
      throw failure;
    }
  }

  @Override
  public void snapshot() throws Exception {
    requireNonNull(ports).keyedState().logChanges();
  }

  @Override
  public void close() {
    if (heap != null) {
      heap.close();
    }
  }
}
