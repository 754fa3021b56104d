package dev.composite.operators.runtime;

import static java.util.Objects.requireNonNull;

import dev.composite.config.connection.RedactedException;
import dev.composite.operators.state.HeapAccount;
import java.io.Serializable;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.Output;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/** Takes a {@link Bundling} function from its restore to its close, for either kind of operator. */
final class BundlingLifecycle<OUT> implements Serializable {
  private static final long serialVersionUID = 1;

  private final Bundling<OUT> function;
  private final Provenance provenance;
  private final Tuning tuning;

  private transient Provenance.Start start;
  private transient @Nullable Ports<OUT> ports;
  private transient @Nullable HeapAccount heap;

  BundlingLifecycle(Bundling<OUT> function, Provenance provenance, Tuning tuning) {
    this.function = function;
    this.provenance = provenance;
    this.tuning = tuning;
  }

  @Initializer
  void claim(AbstractStreamOperator<OUT> operator, StateInitializationContext context)
      throws Exception {
    start = provenance.claim(operator, context);
  }

  void open(AbstractStreamOperator<OUT> operator, Output<StreamRecord<OUT>> output)
      throws Exception {
    heap = new HeapAccount(tuning.cacheBytes());
    ports = new Ports<>(operator, output, start != Provenance.Start.EMPTY, heap);
    function.connect(ports);
    if (start == Provenance.Start.OUTDATED) {
      function.recompute();
    } else if (start == Provenance.Start.ADOPTED) {
      function.resend();
    }
  }

  void endWindow() {
    try {
      function.endWindow();
    } catch (RuntimeException failure) {
      RedactedException.throwIfQuoting(failure);
      throw failure;
    }
  }

  void snapshot() throws Exception {
    requireNonNull(ports).shelf().logChanges();
  }

  void close() {
    if (heap != null) {
      heap.close();
    }
  }
}
