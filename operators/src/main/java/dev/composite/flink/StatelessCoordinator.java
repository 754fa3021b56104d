package dev.composite.flink;

import java.util.concurrent.CompletableFuture;
import org.apache.flink.runtime.operators.coordination.OperatorCoordinator;
import org.apache.flink.runtime.operators.coordination.OperatorEvent;
import org.jspecify.annotations.Nullable;

/** A coordinator that has nothing to checkpoint, and hears only what it asks for. */
abstract class StatelessCoordinator implements OperatorCoordinator {
  @Override
  public final void checkpointCoordinator(long checkpointId, CompletableFuture<byte[]> state) {
    state.complete(new byte[0]);
  }

  @Override
  public void handleEventFromOperator(int subtask, int attempt, OperatorEvent event) {}

  @Override
  public void executionAttemptReady(int subtask, int attempt, SubtaskGateway gateway) {}

  @Override
  public void executionAttemptFailed(int subtask, int attempt, @Nullable Throwable reason) {}

  @Override
  public void start() {}

  @Override
  public void close() {}

  @Override
  public void notifyCheckpointComplete(long checkpointId) {}

  @Override
  public void resetToCheckpoint(long checkpointId, byte @Nullable [] state) {}

  @Override
  public void subtaskReset(int subtask, long checkpointId) {}
}
