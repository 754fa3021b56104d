package dev.composite.host.local;

import java.time.Duration;

/** The request to stop, which all that waits looks out for. */
public interface Stop {
  /** Waits for at most the given time, and returns whether it is time to stop. */
  boolean await(Duration time) throws InterruptedException;
}
