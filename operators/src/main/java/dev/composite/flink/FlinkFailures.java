package dev.composite.flink;

import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.util.SerializedThrowable;

/** Failures as Flink wraps them. */
public final class FlinkFailures {
  private FlinkFailures() {}

  /** Ends the job, whatever its restart strategy. */
  public static RuntimeException unrecoverable(Throwable cause) {
    return new SuppressRestartsException(cause);
  }

  public static boolean isUnrecoverable(Throwable failure) {
    return failure instanceof SuppressRestartsException;
  }

  /** The original of a failure that has come from another task. Any other is returned as it is. */
  public static Throwable deserialized(Throwable failure) {
    return SerializedThrowable.get(failure, FlinkFailures.class.getClassLoader());
  }
}
