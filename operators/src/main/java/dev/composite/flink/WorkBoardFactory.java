package dev.composite.flink;

import java.util.ArrayList;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.operators.coordination.CoordinationRequest;
import org.apache.flink.runtime.operators.coordination.CoordinationRequestHandler;
import org.apache.flink.runtime.operators.coordination.CoordinationResponse;
import org.apache.flink.runtime.operators.coordination.OperatorCoordinator;
import org.apache.flink.streaming.api.operators.CoordinatedOperatorFactory;
import org.apache.flink.streaming.api.operators.OneInputStreamOperatorFactory;
import org.apache.flink.streaming.api.operators.SimpleOperatorFactory;
import org.apache.flink.streaming.api.operators.collect.CollectCoordinationResponse;

/** Gives an operator a {@link WorkBoard} on the JobManager, which any task of its job may use. */
public final class WorkBoardFactory<IN, OUT> extends SimpleOperatorFactory<OUT>
    implements OneInputStreamOperatorFactory<IN, OUT>, CoordinatedOperatorFactory<OUT> {
  private static final long serialVersionUID = 1;

  private record BoardProvider(OperatorID getOperatorId) implements OperatorCoordinator.Provider {
    @Override
    public OperatorCoordinator create(OperatorCoordinator.Context context) {
      return new BoardCoordinator();
    }
  }

  private static final class BoardCoordinator extends StatelessCoordinator
      implements CoordinationRequestHandler {
    private final WorkBoard board = new WorkBoard();

    /** A reply is read without the job's classes, so it is one of Flink's that carries a text. */
    @Override
    public CompletableFuture<CoordinationResponse> handleCoordinationRequest(
        CoordinationRequest request) {
      return board
          .answer((BoardRequest) request)
          .thenApply(reply -> new CollectCoordinationResponse(reply, 0, new ArrayList<>()));
    }

    @Override
    public void executionAttemptReady(int subtask, int attempt, SubtaskGateway gateway) {
      board.clear();
    }
  }

  public WorkBoardFactory(OneInputOperator<IN, OUT> operator) {
    super(operator);
  }

  @Override
  public OperatorCoordinator.Provider getCoordinatorProvider(String name, OperatorID id) {
    return new BoardProvider(id);
  }
}
