package dev.composite.host;

/** Shows how far one build has got. */
public interface BuildMeter extends AutoCloseable {
  /**
   * Records that have been read from the sources, and those of them that have entered the dataflow.
   */
  void show(long read, long applied);

  @Override
  void close();
}
