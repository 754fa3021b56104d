package dev.composite.connectors.kafka;

import dev.composite.packed.Packer;
import dev.composite.packed.Unpacker;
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

  private static final String MEND =
      " Have the producer send every row again, which for Debezium is a new snapshot, and then run"
          + " `composite recompute`. To prevent it, give the topic `cleanup.policy=compact`.";

  /** The offset after those that have been read or passed. */
  private long next;

  /** A time before which no offset from {@link #next} on was written, or at which reading began. */
  private long levelAt;

  /** The widest gap since the last look. */
  private Gap gap = Gap.NONE;

  private boolean resumed;
  private long lastReadAt;
  private TopicEvent.@Nullable Look latest;

  /** The look whose end the reader is making for. */
  private TopicEvent.@Nullable Look pursued;

  private record Gap(long from, long to, long seenAt) {
    static final Gap NONE = new Gap(0, 0, 0);
  }

  PartitionWatch(long next, long levelAt) {
    this.next = next;
    this.levelAt = levelAt;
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
      gap = new Gap(expected, offset, now);
    }
    return latest != null && now - levelAt > allowance(latest.retention())
        ? Optional.of(tombstonesLost(latest.retention()))
        : Optional.empty();
  }

  /** Returns the cause and the mend, if the partition's beginning has passed unread records. */
  Optional<String> look(TopicEvent.Look look) {
    long beginning = look.beginning();
    // A reader that is busy may have fetched the records in time. If not, a gap will show.
    boolean isBehind = next < beginning && (latest == null || look.waiting());
    boolean wasBehind = gap.from < beginning && beginning <= gap.to;
    long firstLost = isBehind ? next : gap.from;
    latest = look;
    next = Math.max(next, isBehind ? beginning : look.position());
    if (wasBehind || gap.seenAt < look.at()) {
      gap = Gap.NONE;
    }
    pursue(look);
    return look.retention().deletes() && (isBehind || wasBehind)
        ? Optional.of(
            String.format(
                Locale.ROOT,
                "Retention deleted offsets %d to %d of partition %d before they were read.%s",
                firstLost,
                beginning - 1,
                look.partition(),
                MEND))
        : Optional.empty();
  }

  static PartitionWatch later(PartitionWatch one, PartitionWatch other) {
    return one.levelAt > other.levelAt || one.next > other.next ? one : other;
  }

  void write(Packer packer) {
    LongStream.of(next, levelAt, gap.from, gap.to, gap.seenAt).forEach(packer::writeLong);
  }

  static PartitionWatch restore(Unpacker unpacker) {
    PartitionWatch watch = new PartitionWatch(unpacker.readLong(), unpacker.readLong());
    watch.gap = new Gap(unpacker.readLong(), unpacker.readLong(), unpacker.readLong());
    watch.resumed = true;
    return watch;
  }

  /** Transaction markers are never read, so a reader that has long had nothing is past them. */
  private void pursue(TopicEvent.Look look) {
    if (pursued != null && next < pursued.end()) {
      long silence = look.at() - Math.max(pursued.at(), lastReadAt);
      if (!look.waiting() || silence < Broker.PATIENCE.toMillis()) {
        return;
      }
      next = pursued.end();
    }
    if (pursued != null) {
      levelAt = pursued.at();
      resumed = false;
    }
    pursued = look;
  }

  private long allowance(Retention retention) {
    return Math.max(retention.tombstoneMillis(), resumed ? 0 : LEAST_ALLOWANCE.toMillis());
  }

  private static String tombstonesLost(Retention retention) {
    return String.format(
        Locale.ROOT,
        "The topic went unread for longer than its `delete.retention.ms` of %,d, and compaction may"
            + " have dropped tombstones meanwhile. Run `composite recompute`. To prevent it, raise"
            + " that setting.",
        retention.tombstoneMillis());
  }
}
