package dev.composite.spi.flink;

/**
 * A message that a partition is known to have had. A stream that is restored uses its offsets
 * again, so only the time shows that once it has grown past this point.
 */
public record OffsetAndTime(long offset, long timestamp) {
  public static final long UNKNOWN_TIME = Long.MIN_VALUE;
}
