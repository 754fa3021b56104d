package dev.composite.flink;

import static java.util.Objects.requireNonNullElseGet;

import org.apache.flink.runtime.checkpoint.CheckpointCoordinator;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.operators.coordination.OperatorCoordinator;
import org.apache.flink.runtime.operators.coordination.OperatorEvent;

/** Passes what its operator asks for to the job's {@link CheckpointRequests}. */
final class CheckpointRateCoordinator extends StatelessCoordinator {

  record CoordinatorProvider(OperatorID getOperatorId) implements OperatorCoordinator.Provider {
    @Override
    public OperatorCoordinator create(Context context) {
      return new CheckpointRateCoordinator(context);
    }
  }

  private final Context context;

  private CheckpointRateCoordinator(Context context) {
    this.context = context;
  }

  @Override
  public void handleEventFromOperator(int subtask, int attempt, OperatorEvent rate) {
    ask((CheckpointRate) rate);
  }

  /** An operator that starts, or starts again, is awake. */
  @Override
  public void executionAttemptReady(int subtask, int attempt, SubtaskGateway gateway) {
    ask(CheckpointRate.EVERY_WINDOW);
  }

  private void ask(CheckpointRate rate) {
    CheckpointCoordinator checkpoints = context.getCheckpointCoordinator();
    if (checkpoints != null && checkpoints.isPeriodicCheckpointingConfigured()) {
      Object shared =
          context
              .getCoordinatorStore()
              .compute(
                  CheckpointRequests.class,
                  (key, known) ->
                      requireNonNullElseGet(known, () -> new CheckpointRequests(checkpoints)));
      ((CheckpointRequests) shared).put(context.getOperatorId(), rate);
    }
  }
}
