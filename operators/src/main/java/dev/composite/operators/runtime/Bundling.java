package dev.composite.operators.runtime;

/** A keyed function that holds changes back in a {@link Bundle}. */
public interface Bundling<OUT> {
  /** Called once, before any record. */
  void connect(Ports<OUT> ports);

  /**
   * Sends every row and finding that the state holds again. Called after {@link #connect}, if at
   * all.
   */
  void restate();

  /**
   * Applies all that is held back. Called before each checkpoint barrier, and at the end of input.
   */
  void endWindow();
}
