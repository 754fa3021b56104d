package dev.composite.operators.gate;

import dev.composite.flink.FlinkHashes;
import dev.composite.operators.flow.Update;

/** The gate is keyed by bucket, so that it finds what is waiting without scanning its state. */
public final class Buckets {
  private static final int PER_LANE = 512;
  static final int COUNT = 2 * PER_LANE;

  private Buckets() {}

  public static int of(Update update) {
    int lane = update.lane() == Update.Lane.ROWS ? 0 : PER_LANE;
    return lane + FlinkHashes.murmur(update.key().hashCode()) % PER_LANE;
  }

  static Update.Lane laneOf(int bucket) {
    return bucket < PER_LANE ? Update.Lane.ROWS : Update.Lane.FINDINGS;
  }
}
