package dev.composite.flink;

import java.io.Serializable;
import org.apache.flink.runtime.state.StateInitializationContext;

/** The moments of an operator's life that Flink does not show a keyed function. */
public interface OperatorHooks<OUT> extends Serializable {
  void initializeState(OperatorContext<OUT> operator, StateInitializationContext state)
      throws Exception;

  void open(OperatorContext<OUT> operator) throws Exception;

  /** Ahead of each barrier, and at the end of input. What is emitted now belongs before it. */
  void flush();

  void snapshot() throws Exception;

  void close();
}
