package dev.composite.flink;

import java.util.HashSet;
import java.util.Set;
import org.apache.flink.runtime.checkpoint.CheckpointCoordinator;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.operators.coordination.OperatorCoordinator;
import org.apache.flink.runtime.operators.coordination.OperatorEvent;

/**
 * Spaces out a job's checkpoints while each operator that has one of these says that it is idle.
 * Flink has one second interval that a running job can switch to, the one for a backlog, so that is
 * what it uses.
 */
final class CheckpointRateCoordinator extends StatelessCoordinator {

  record CoordinatorProvider(OperatorID getOperatorId) implements OperatorCoordinator.Provider {
    @Override
    public OperatorCoordinator create(Context context) {
      return new CheckpointRateCoordinator(context);
    }
  }

  /** The job has a backlog if any operator has, so all its coordinators speak under one name. */
  private static final OperatorID ALL_COORDINATORS = new OperatorID(0, 1);

  private record Awake(Set<OperatorID> operators) {}

  private final Context context;

  private CheckpointRateCoordinator(Context context) {
    this.context = context;
  }

  @Override
  public void handleEventFromOperator(int subtask, int attempt, OperatorEvent rate) {
    idleness(rate == CheckpointRate.IDLE);
  }

  /** An operator that starts, or starts again, is awake. */
  @Override
  public void executionAttemptReady(int subtask, int attempt, SubtaskGateway gateway) {
    idleness(false);
  }

  private void idleness(boolean isIdle) {
    CheckpointCoordinator checkpoints = context.getCheckpointCoordinator();
    context
        .getCoordinatorStore()
        .compute(
            ALL_COORDINATORS,
            (key, known) -> {
              Awake awake = known == null ? new Awake(new HashSet<>()) : (Awake) known;
              boolean changes =
                  isIdle
                      ? awake.operators().remove(context.getOperatorId())
                      : awake.operators().add(context.getOperatorId());
              if (changes && checkpoints != null) {
                checkpoints.setIsProcessingBacklog(ALL_COORDINATORS, awake.operators().isEmpty());
              }
              return awake;
            });
  }
}
