package dev.composite.job.stream;

import dev.composite.config.value.FieldNames;
import dev.composite.config.value.Json;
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
  private static final int MESSAGE = 0;
  private static final int PARTITION = 1;
  private static final int READER = 2;

  @Override
  public void write(StreamEvent event, Packer packer) {
    if (event instanceof KeyedMessage message) {
      LongStream.of(MESSAGE, message.partition(), message.offset(), message.timestamp())
          .forEach(packer::writeLong);
      packer.writeText(message.key());
      packer.writeBoolean(message.keyFields().isPresent());
      message.keyFields().ifPresent(key -> writeRecord(key, packer));
      writeRecord(message.value(), packer);
    } else {
      packer.writeLong(event instanceof PartitionStatus ? PARTITION : READER);
      packer.writeText(Json.write(event));
    }
  }

  @Override
  public StreamEvent read(Unpacker unpacker) {
    return switch (unpacker.readInt()) {
      case PARTITION -> Json.read(unpacker.readText(), PartitionStatus.class);
      case READER -> Json.read(unpacker.readText(), ReaderStatus.class);
      default ->
          new KeyedMessage(
              unpacker.readInt(),
              unpacker.readLong(),
              unpacker.readLong(),
              unpacker.readText(),
              unpacker.readBoolean() ? Optional.of(readRecord(unpacker)) : Optional.empty(),
              readRecord(unpacker));
    };
  }

  private static void writeRecord(RawRecord record, Packer packer) {
    packer.writeText(record.place().get());
    packer.writeTexts(record.fields().names());
    packer.writeValues(record.values());
    packer.writeTexts(Stream.ofNullable(record.problem()).toList());
  }

  private static RawRecord readRecord(Unpacker unpacker) {
    String place = unpacker.readText();
    return new RawRecord(
        () -> place,
        new FieldNames(unpacker.readTexts()),
        unpacker.readValues(),
        unpacker.readTexts().stream().findAny().orElse(null));
  }
}
