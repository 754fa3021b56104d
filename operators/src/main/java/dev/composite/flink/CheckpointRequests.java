package dev.composite.flink;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.apache.flink.runtime.checkpoint.CheckpointCoordinator;
import org.apache.flink.runtime.jobgraph.OperatorID;

/**
 * Spaces out a job's checkpoints while all its operators say that they are idle, and pauses them
 * while all ask for that. Flink has one second interval that a running job can switch to, the one
 * for a backlog, so that is what an idle job uses.
 */
final class CheckpointRequests {
  /** The job has a backlog if any operator has, so all speak under one name. */
  private static final OperatorID ALL_OPERATORS = new OperatorID(0, 1);

  private static final Executor SOON = CompletableFuture.delayedExecutor(50, TimeUnit.MILLISECONDS);

  private final CheckpointCoordinator checkpoints;
  private final Map<OperatorID, CheckpointRate> byOperator = new HashMap<>();
  private boolean isPaused;

  CheckpointRequests(CheckpointCoordinator checkpoints) {
    this.checkpoints = checkpoints;
  }

  synchronized void put(OperatorID operator, CheckpointRate rate) {
    byOperator.put(operator, rate);
    checkpoints.setIsProcessingBacklog(ALL_OPERATORS, areAll(CheckpointRate.IDLE));
    boolean wasPaused = isPaused;
    isPaused = areAll(CheckpointRate.PAUSED);
    if (isPaused && !wasPaused) {
      keepPaused();
    } else if (wasPaused && !isPaused && !checkpoints.isPeriodicCheckpointingStarted()) {
      checkpoints.startCheckpointScheduler();
    }
    if (rate == CheckpointRate.AT_ONCE) {
      // It fails if a task is still starting, and the operator then asks again.
      CompletableFuture<?> unused = checkpoints.triggerCheckpoint(/* isPeriodic= */ false);
    }
  }

  /** Flink starts its scheduler again whenever one more task begins to run. */
  private synchronized void keepPaused() {
    if (isPaused && !checkpoints.isShutdown()) {
      if (checkpoints.isPeriodicCheckpointingStarted()) {
        checkpoints.stopCheckpointScheduler();
      }
      SOON.execute(this::keepPaused);
    }
  }

  private boolean areAll(CheckpointRate rate) {
    return byOperator.values().stream().allMatch(rate::equals);
  }
}
