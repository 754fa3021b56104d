package dev.composite.operators.runtime;

import dev.composite.flink.OperatorContext;
import java.io.IOException;
import org.apache.flink.api.common.functions.AggregateFunction;

/**
 * How the store's writer has every operator send its state again, when the store does not go with
 * the checkpoint that they were restored from. It names that checkpoint to the job's master, which
 * outlives the tasks, and fails. After the restart each operator asks there, so none needs the
 * store. A master that fails over forgets it, and the writer then finds the same and says so again.
 */
public record ResendRequest(OperatorContext<?> operator, String id) {
  private static final long NONE = -1;

  public void demand(long checkpoint) throws IOException {
    latestAfter(checkpoint);
  }

  public boolean isDemanded(long checkpoint) throws IOException {
    return latestAfter(NONE) == checkpoint;
  }

  private long latestAfter(long checkpoint) throws IOException {
    return operator.aggregate("resend/" + id, checkpoint, new Latest());
  }

  private static final class Latest implements AggregateFunction<Long, Long, Long> {
    private static final long serialVersionUID = 1;

    @Override
    public Long createAccumulator() {
      return NONE;
    }

    @Override
    public Long add(Long checkpoint, Long latest) {
      return Math.max(checkpoint, latest);
    }

    @Override
    public Long getResult(Long latest) {
      return latest;
    }

    @Override
    public Long merge(Long first, Long second) {
      return add(first, second);
    }
  }
}
