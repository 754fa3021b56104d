package dev.composite.job.publish;

import dev.composite.config.connection.RedactedException;
import dev.composite.flink.FlinkFailures;
import dev.composite.store.FencedException;

/**
 * Ends a job for good once another has taken over its table. A restart would fence off the newer
 * job in turn.
 */
public final class Fencing {
  private Fencing() {}

  public static void stopIfFenced(Runnable work) {
    try {
      work.run();
    } catch (FencedException fenced) {
      throw FlinkFailures.unrecoverable(fenced);
    } catch (RuntimeException failure) {
      RedactedException.throwIfQuoting(failure);
      throw failure;
    }
  }
}
