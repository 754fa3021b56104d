package dev.composite.flink;

import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.ThreadSafeSimpleCounter;

/**
 * Records that have been read from the sources, and those of them that have entered the dataflow.
 */
public record ReadProgress(long read, long applied) {
  static final String READ = "numRecordsRead";
  static final String APPLIED = "numRecordsApplied";

  /** Any thread may count. */
  public static Counter readCounter(MetricGroup source) {
    return source.counter(READ, new ThreadSafeSimpleCounter());
  }

  public static Counter appliedCounter(MetricGroup source) {
    return source.counter(APPLIED);
  }
}
