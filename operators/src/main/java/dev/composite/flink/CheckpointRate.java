package dev.composite.flink;

import org.apache.flink.runtime.operators.coordination.OperatorEvent;

/** What an operator asks of its {@link CheckpointRateCoordinator}. */
public enum CheckpointRate implements OperatorEvent {
  EVERY_WINDOW,
  IDLE,

  /** No periodic checkpoint until it asks for another rate. */
  PAUSED,

  /** One checkpoint now, and then one for every window. */
  AT_ONCE
}
