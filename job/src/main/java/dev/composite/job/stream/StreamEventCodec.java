package dev.composite.job.stream;

import dev.composite.config.value.FieldNames;
import dev.composite.operators.codec.Codec;
import dev.composite.packed.Packer;
import dev.composite.packed.Unpacker;
import dev.composite.spi.RawRecord;
import dev.composite.spi.flink.StreamEvent;
import dev.composite.spi.flink.StreamEvent.KeyedMessage;
import dev.composite.spi.flink.StreamEvent.PartitionStatus;
import dev.composite.spi.flink.StreamEvent.ReaderStatus;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A reader is chained to its decoder, so events are packed only if a cluster forbids chaining. */
public final class StreamEventCodec implements Codec<StreamEvent> {
  private static final int READER = 0;
  private static final int MESSAGE = 1;
  private static final int PARTITION = 2;

  @Override
  public Class<StreamEvent> type() {
    return StreamEvent.class;
  }

  @Override
  public void write(StreamEvent event, Packer packer) {
    if (event instanceof KeyedMessage message) {
      LongStream.of(MESSAGE, message.partition(), message.offset(), message.timestamp())
          .forEach(packer::writeLong);
      packer.writeText(message.key());
      packer.writeBoolean(message.keyFields().isPresent());
      message.keyFields().ifPresent(key -> writeRecord(key, packer));
      writeRecord(message.value(), packer);
    } else if (event instanceof PartitionStatus status) {
      LongStream.of(PARTITION, status.partition(), status.partitions(), status.at())
          .forEach(packer::writeLong);
      LongStream.of(status.beginning(), status.position(), status.end()).forEach(packer::writeLong);
      packer.writeBoolean(status.waiting());
      packer.writeBoolean(status.deletes());
      packer.writeLong(status.tombstoneMillis());
    } else if (event instanceof ReaderStatus status) {
      packer.writeLong(READER);
      packer.writeBoolean(status.caughtUp());
      packer.writeText(status.problem());
      packer.writeBoolean(status.truncated());
      packer.writeBoolean(status.replaced());
    }
  }

  @Override
  public StreamEvent read(Unpacker in) {
    int tag = in.readInt();
    return switch (tag) {
      case MESSAGE ->
          new KeyedMessage(
              in.readInt(),
              in.readLong(),
              in.readLong(),
              in.readText(),
              in.readBoolean() ? Optional.of(readRecord(in)) : Optional.empty(),
              readRecord(in));
      case PARTITION ->
          new PartitionStatus(
              in.readInt(),
              in.readInt(),
              in.readLong(),
              in.readLong(),
              in.readLong(),
              in.readLong(),
              in.readBoolean(),
              in.readBoolean(),
              in.readLong());
      case READER ->
          new ReaderStatus(in.readBoolean(), in.readText(), in.readBoolean(), in.readBoolean());
      default -> throw new IllegalStateException("No stream event has the tag " + tag);
    };
  }

  private static void writeRecord(RawRecord record, Packer packer) {
    packer.writeText(record.place().get());
    packer.writeTexts(record.fields().names());
    packer.writeValues(record.values());
    packer.writeTexts(Stream.ofNullable(record.problem()).toList());
  }

  private static RawRecord readRecord(Unpacker in) {
    String place = in.readText();
    return new RawRecord(
        () -> place,
        new FieldNames(in.readTexts()),
        in.readValues(),
        in.readTexts().stream().findAny().orElse(null));
  }
}
