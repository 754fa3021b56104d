package dev.composite.flink;

import org.apache.flink.runtime.operators.coordination.CoordinationRequest;

/**
 * What a {@link WorkQueue} asks of its {@link WorkBoard}.
 *
 * @param work describes one piece of work, as no other does
 */
public record BoardRequest(Verb verb, String queue, String work, String result)
    implements CoordinationRequest {
  /** Each is a method of the queue. */
  public enum Verb {
    OFFER,
    TAKE,
    FINISH,
    SETTLE,
    CLOSE
  }
}
