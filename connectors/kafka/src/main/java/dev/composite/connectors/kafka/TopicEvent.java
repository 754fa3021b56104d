package dev.composite.connectors.kafka;

import dev.composite.config.plan.SourcePlan;
import dev.composite.operators.codec.Codec;
import dev.composite.packed.Packed;
import dev.composite.packed.Packer;
import dev.composite.packed.Unpacker;
import java.util.stream.LongStream;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.jspecify.annotations.Nullable;

/** What a reader of a topic emits. */
sealed interface TopicEvent {
  TypeInformation<TopicEvent> TYPE = new Format().typeInformation();

  /**
   * One record.
   *
   * @param key nothing if it has none; in base64 if it is not text
   * @param value null for a tombstone
   */
  record Message(int partition, long offset, long timestamp, String key, @Nullable Packed value)
      implements TopicEvent {
    static String place(SourcePlan source, int partition, long offset) {
      return source.origin().location() + " partition " + partition + " offset " + offset;
    }
  }

  /**
   * How one of the reader's partitions stood when the topic was looked at.
   *
   * @param partitions how many the topic has
   * @param position the offset from which the reader goes on
   * @param waiting whether the reader had caught up, and had no record at hand
   */
  record Look(
      int partition,
      int partitions,
      long at,
      long beginning,
      long position,
      long end,
      boolean waiting,
      Retention retention)
      implements TopicEvent {}

  /**
   * How the reader stands from here on.
   *
   * @param caughtUp whether it has passed the offsets at which its partitions ended when it started
   * @param truncated whether retention has deleted the beginning of a partition
   * @param replaced whether it is now another topic of the same name
   */
  record Standing(boolean caughtUp, String problem, boolean truncated, boolean replaced)
      implements TopicEvent {
    static final Standing AT_FIRST = new Standing(false, "", false, false);
  }

  final class Format implements Codec<TopicEvent> {
    private static final int STANDING = 0;
    private static final int MESSAGE = 1;
    private static final int LOOK = 2;

    @Override
    public Class<TopicEvent> type() {
      return TopicEvent.class;
    }

    @Override
    public void write(TopicEvent event, Packer packer) {
      if (event instanceof Message message) {
        packer.writeByte(MESSAGE);
        packer.writeLong(message.partition());
        packer.writeLong(message.offset());
        packer.writeLong(message.timestamp());
        packer.writeText(message.key());
        packer.writeOptional(message.value());
      } else if (event instanceof Look look) {
        packer.writeByte(LOOK);
        LongStream.of(
                look.partition, look.partitions, look.at, look.beginning, look.position, look.end)
            .forEach(packer::writeLong);
        packer.writeBoolean(look.waiting);
        packer.writeBoolean(look.retention.deletes());
        packer.writeLong(look.retention.tombstoneMillis());
      } else if (event instanceof Standing standing) {
        packer.writeByte(STANDING);
        packer.writeBoolean(standing.caughtUp());
        packer.writeText(standing.problem());
        packer.writeBoolean(standing.truncated());
        packer.writeBoolean(standing.replaced());
      }
    }

    @Override
    public TopicEvent read(Unpacker unpacker) {
      int tag = unpacker.readByte();
      return switch (tag) {
        case MESSAGE ->
            new Message(
                unpacker.readInt(),
                unpacker.readLong(),
                unpacker.readLong(),
                unpacker.readText(),
                unpacker.readOptional());
        case LOOK ->
            new Look(
                unpacker.readInt(),
                unpacker.readInt(),
                unpacker.readLong(),
                unpacker.readLong(),
                unpacker.readLong(),
                unpacker.readLong(),
                unpacker.readBoolean(),
                new Retention(unpacker.readBoolean(), unpacker.readLong()));
        case STANDING ->
            new Standing(
                unpacker.readBoolean(),
                unpacker.readText(),
                unpacker.readBoolean(),
                unpacker.readBoolean());
        default -> throw new IllegalStateException("No topic event has the tag " + tag);
      };
    }
  }
}
