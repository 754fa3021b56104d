package dev.composite.job.fetch;

import java.time.Duration;
import java.util.Map;

/** Reads some sources, on a thread of its own. */
public interface Fetcher<T> {
  String threadName();

  /**
   * In a build it hands over one fetch, and otherwise goes on until it is interrupted. A source
   * that cannot be read is an event, and whatever it throws fails the job.
   *
   * @param restored each source's position, by its index in the plan
   */
  void run(Map<Integer, Position> restored, Handover<T> handover) throws InterruptedException;

  /** How long a task that stops waits for the thread to end. */
  default Duration timeToStop() {
    return Duration.ZERO;
  }
}
