package dev.composite.connectors.kafka;

import dev.composite.operators.codec.Codec;
import dev.composite.operators.codec.Packer;
import dev.composite.operators.codec.Unpacker;
import org.apache.flink.api.common.typeinfo.TypeInformation;

/** What a reader of a topic emits. */
public sealed interface TopicEvent {
  TypeInformation<TopicEvent> TYPE = new Format().typeInformation();

  /**
   * One record.
   *
   * @param key nothing if it has none; in base64 if it is not text
   * @param value JSON's {@code null} for a tombstone
   * @param problem why the value is not text, or nothing
   */
  record Message(
      int partition, long offset, long timestamp, String key, String value, String problem)
      implements TopicEvent {}

  /**
   * How the reader stands from here on.
   *
   * @param caughtUp whether it has passed the offsets at which its partitions ended when it started
   * @param truncated whether retention has deleted the beginning of a partition
   */
  record Standing(boolean caughtUp, String problem, boolean truncated) implements TopicEvent {}

  final class Format implements Codec<TopicEvent> {
    @Override
    public Class<TopicEvent> type() {
      return TopicEvent.class;
    }

    @Override
    public void write(TopicEvent event, Packer packer) {
      packer.writeBoolean(event instanceof Message);
      if (event instanceof Message message) {
        packer.writeLong(message.partition());
        packer.writeLong(message.offset());
        packer.writeLong(message.timestamp());
        packer.writeText(message.key());
        packer.writeText(message.value());
        packer.writeText(message.problem());
      } else if (event instanceof Standing standing) {
        packer.writeBoolean(standing.caughtUp());
        packer.writeText(standing.problem());
        packer.writeBoolean(standing.truncated());
      }
    }

    @Override
    public TopicEvent read(Unpacker unpacker) {
      return unpacker.readBoolean()
          ? new Message(
              unpacker.readInt(),
              unpacker.readLong(),
              unpacker.readLong(),
              unpacker.readText(),
              unpacker.readText(),
              unpacker.readText())
          : new Standing(unpacker.readBoolean(), unpacker.readText(), unpacker.readBoolean());
    }
  }
}
