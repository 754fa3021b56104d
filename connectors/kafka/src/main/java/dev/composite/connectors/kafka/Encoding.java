package dev.composite.connectors.kafka;

import dev.composite.config.value.Value;
import dev.composite.spi.TargetRow;
import java.util.List;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * Turns the parts of a bound topic's messages into bytes. A value that it cannot write is a {@link
 * ValueException}.
 */
sealed interface Encoding permits JsonEncoding, AvroEncoding {
  /** Differs when the same row would be written otherwise. */
  String shape();

  /** Whether it has refused a value that an encoding made from today's rows would write. */
  default boolean isOutgrown() {
    return false;
  }

  /** The key of {@code format: upsert}, as a {@link KeyText}. */
  String key(List<Value> parts);

  /** The value of {@code format: upsert}. */
  Bytes row(List<Value> values);

  /** The value of {@code format: changes}, with the row's values unless they are left out. */
  Bytes change(TargetRow row, @Nullable List<Value> values);

  /** The version in a value that {@link #change} wrote, or 0 if it did not. */
  long versionOf(byte[] change);

  /** The names are those in YAML. */
  enum EncodingName {
    JSON,
    AVRO
  }
}
