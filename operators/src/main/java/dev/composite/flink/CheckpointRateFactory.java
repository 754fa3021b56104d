package dev.composite.flink;

import java.io.Serializable;
import java.util.function.Consumer;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.operators.coordination.OperatorCoordinator;
import org.apache.flink.runtime.operators.coordination.OperatorEventGateway;
import org.apache.flink.streaming.api.operators.AbstractStreamOperatorFactory;
import org.apache.flink.streaming.api.operators.CoordinatedOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.streaming.api.operators.TwoInputStreamOperatorFactory;

/** Makes an operator in its task, and its {@link CheckpointRateCoordinator} on the JobManager. */
public final class CheckpointRateFactory<A, B, OUT> extends AbstractStreamOperatorFactory<OUT>
    implements TwoInputStreamOperatorFactory<A, B, OUT>, CoordinatedOperatorFactory<OUT> {
  private static final long serialVersionUID = 1;

  /** It travels in the job graph. */
  public interface OperatorMaker<A, B, OUT> extends Serializable {
    TwoInputOperator<A, B, OUT> make(
        StreamOperatorParameters<OUT> parameters, Consumer<CheckpointRate> coordinator);
  }

  private final Class<? extends TwoInputOperator<A, B, OUT>> type;
  private final OperatorMaker<A, B, OUT> maker;

  public CheckpointRateFactory(
      Class<? extends TwoInputOperator<A, B, OUT>> type, OperatorMaker<A, B, OUT> maker) {
    this.type = type;
    this.maker = maker;
  }

  @Override
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // The signature is Flink's.
  public <T extends StreamOperator<OUT>> T createStreamOperator(
      StreamOperatorParameters<OUT> parameters) {
    OperatorID id = parameters.getStreamConfig().getOperatorID();
    OperatorEventGateway gateway =
        parameters.getOperatorEventDispatcher().getOperatorEventGateway(id);
    return (T) maker.make(parameters, gateway::sendEventToCoordinator);
  }

  @Override
  @SuppressWarnings("rawtypes") // The signature is Flink's.
  public Class<? extends StreamOperator> getStreamOperatorClass(ClassLoader loader) {
    return type;
  }

  @Override
  public OperatorCoordinator.Provider getCoordinatorProvider(String name, OperatorID id) {
    return new CheckpointRateCoordinator.CoordinatorProvider(id);
  }
}
