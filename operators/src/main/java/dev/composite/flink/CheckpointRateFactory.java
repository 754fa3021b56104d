package dev.composite.flink;

import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.operators.coordination.OperatorCoordinator;
import org.apache.flink.streaming.api.operators.CoordinatedOperatorFactory;
import org.apache.flink.streaming.api.operators.SimpleOperatorFactory;
import org.apache.flink.streaming.api.operators.TwoInputStreamOperatorFactory;

/** Gives an operator a {@link CheckpointRateCoordinator} on the JobManager. */
public final class CheckpointRateFactory<A, B, OUT> extends SimpleOperatorFactory<OUT>
    implements TwoInputStreamOperatorFactory<A, B, OUT>, CoordinatedOperatorFactory<OUT> {
  private static final long serialVersionUID = 1;

  public CheckpointRateFactory(TwoInputOperator<A, B, OUT> operator) {
    super(operator);
  }

  @Override
  public OperatorCoordinator.Provider getCoordinatorProvider(String name, OperatorID id) {
    return new CheckpointRateCoordinator.CoordinatorProvider(id);
  }
}
