package dev.composite.job.stream;

import dev.composite.packed.Packer;
import dev.composite.packed.Unpacker;
import dev.composite.spi.flink.StreamEvent.PartitionStatus;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Notices when the brokers may have deleted records of one partition before they were read. The
 * consumer passes over such records without a sign, so all that shows is a gap in the offsets.
 */
final class PartitionWatch {
  /** Compaction always leaves gaps, and a job that is reading may take this long to reach one. */
  private static final Duration LEAST_ALLOWANCE = Duration.ofMinutes(10);

  /** A broker that had a record for a waiting reader would have sent it within this time. */
  private static final Duration LONG_SILENCE = Duration.ofSeconds(7);

  private static final String MEND =
      " Have the producer send every row again, which for Debezium is a new snapshot, and then run"
          + " `composite recompute`. To prevent it, give the topic `cleanup.policy=compact`.";

  /** The offset after those that have been read or passed. */
  private long next;

  /** A time before which no offset from {@link #next} on was written, or at which reading began. */
  private long caughtUpAt;

  /** The widest gap since the last status. */
  private OffsetGap gap = OffsetGap.NONE;

  private boolean resumed;
  private long lastReadAt;
  private @Nullable PartitionStatus latest;

  /** The status whose end the reader is making for. */
  private @Nullable PartitionStatus pursued;

  private record OffsetGap(long from, long to, long seenAt) {
    static final OffsetGap NONE = new OffsetGap(0, 0, 0);
  }

  PartitionWatch(long next, long caughtUpAt) {
    this.next = next;
    this.caughtUpAt = caughtUpAt;
  }

  /** Returns the cause and the mend, if tombstones may have gone from before this record. */
  Optional<String> read(long offset, long now) {
    long expected = next;
    next = offset + 1;
    lastReadAt = now;
    if (offset <= expected) {
      return Optional.empty();
    }
    if (offset - expected > gap.to - gap.from) {
      gap = new OffsetGap(expected, offset, now);
    }
    return latest != null && now - caughtUpAt > allowance(latest)
        ? Optional.of(tombstonesLost(latest))
        : Optional.empty();
  }

  /** Returns the cause and the mend, if the partition's beginning has passed unread records. */
  Optional<String> see(PartitionStatus status) {
    long beginning = status.beginning();
    // A reader that is busy may have fetched the records in time. If not, a gap will show.
    boolean isBehind = next < beginning && (latest == null || status.waiting());
    boolean wasBehind = gap.from < beginning && beginning <= gap.to;
    long firstLost = isBehind ? next : gap.from;
    latest = status;
    next = Math.max(next, isBehind ? beginning : status.position());
    if (wasBehind || gap.seenAt < status.at()) {
      gap = OffsetGap.NONE;
    }
    pursue(status);
    return status.deletes() && (isBehind || wasBehind)
        ? Optional.of(
            String.format(
                Locale.ROOT,
                "Retention deleted offsets %d to %d of partition %d before they were read.%s",
                firstLost,
                beginning - 1,
                status.partition(),
                MEND))
        : Optional.empty();
  }

  static PartitionWatch later(PartitionWatch one, PartitionWatch other) {
    return one.caughtUpAt > other.caughtUpAt || one.next > other.next ? one : other;
  }

  void write(Packer packer) {
    LongStream.of(next, caughtUpAt, gap.from, gap.to, gap.seenAt).forEach(packer::writeLong);
  }

  static PartitionWatch restore(Unpacker unpacker) {
    PartitionWatch watch = new PartitionWatch(unpacker.readLong(), unpacker.readLong());
    watch.gap = new OffsetGap(unpacker.readLong(), unpacker.readLong(), unpacker.readLong());
    watch.resumed = true;
    return watch;
  }

  /** Transaction markers are never read, so a reader that has long had nothing is past them. */
  private void pursue(PartitionStatus status) {
    if (pursued != null && next < pursued.end()) {
      long silence = status.at() - Math.max(pursued.at(), lastReadAt);
      if (!status.waiting() || silence < LONG_SILENCE.toMillis()) {
        return;
      }
      next = pursued.end();
    }
    if (pursued != null) {
      caughtUpAt = pursued.at();
      resumed = false;
    }
    pursued = status;
  }

  private long allowance(PartitionStatus status) {
    return Math.max(status.tombstoneMillis(), resumed ? 0 : LEAST_ALLOWANCE.toMillis());
  }

  private static String tombstonesLost(PartitionStatus status) {
    return String.format(
        Locale.ROOT,
        "The topic went unread for longer than its `delete.retention.ms` of %,d, and compaction may"
            + " have dropped tombstones meanwhile. Run `composite recompute`. To prevent it, raise"
            + " that setting.",
        status.tombstoneMillis());
  }
}
