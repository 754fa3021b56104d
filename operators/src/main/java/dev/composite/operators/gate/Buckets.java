package dev.composite.operators.gate;

import dev.composite.flink.FlinkHashes;
import dev.composite.operators.flow.Update;

/** The gate is keyed by bucket, so that it finds what is waiting without scanning its state. */
public final class Buckets {
  private static final int PER_CHANNEL = 512;
  static final int COUNT = 2 * PER_CHANNEL;

  private Buckets() {}

  public static int of(Update update) {
    int channel = update.channel() == Update.Channel.ROWS ? 0 : PER_CHANNEL;
    return channel + FlinkHashes.murmur(update.key().hashCode()) % PER_CHANNEL;
  }

  static Update.Channel channelOf(int bucket) {
    return bucket < PER_CHANNEL ? Update.Channel.ROWS : Update.Channel.FINDINGS;
  }
}
