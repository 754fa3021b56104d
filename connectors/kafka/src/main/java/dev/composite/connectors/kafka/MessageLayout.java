package dev.composite.connectors.kafka;

import dev.composite.config.value.Value;
import dev.composite.connectors.avro.AvroRows;
import dev.composite.spi.TargetLayout;
import dev.composite.spi.TargetRow;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * The message that stands for a row in a bound topic. A row that none can hold is a {@link
 * ValueException}.
 */
final class MessageLayout {
  private static final String ROW_KEY = "_key";

  private final boolean isUpsert;
  private final List<Integer> keyColumns;
  private final List<String> keyNames;
  private final Encoding encoding;

  /** A layout that resumes an earlier job's may turn out to be outgrown. */
  MessageLayout(BoundTopic target, TargetLayout table, boolean resumes) {
    isUpsert = target.isUpsert();
    keyColumns = table.keyColumns();
    List<String> names = new ArrayList<>(table.names());
    if (!isUpsert) {
      keyNames = List.of();
    } else if (keyColumns.isEmpty()) {
      keyNames = List.of(ROW_KEY);
      names.add(ROW_KEY);
    } else {
      keyNames = keyColumns.stream().map(names::get).toList();
    }
    encoding =
        switch (target.encoding()) {
          case JSON -> new JsonEncoding(keyNames, names);
          case AVRO -> AvroEncoding.register(target, table, names, keyNames, resumes);
        };
  }

  /** In any format and encoding, as the topic may have had another. */
  static boolean isRemoval(String key, byte @Nullable [] value) {
    return value == null
        || (!KeyText.isRecord(key) && (JsonEncoding.isRemoval(value) || AvroRows.isRemoval(value)));
  }

  /** Differs when rows that were sent would now be written otherwise. */
  String shape() {
    return (isUpsert ? "upsert " + keyNames : "changes") + encoding.shape();
  }

  /** Whether it has refused a row that a new layout would take. */
  boolean isOutgrown() {
    return encoding.isOutgrown();
  }

  TopicWriter.Outgoing of(TargetRow row) {
    return new TopicWriter.Outgoing(row.key(), keyOf(row), valueOf(row));
  }

  /** A removal of {@code format: changes} that leaves its last row out. */
  TopicWriter.Outgoing bareRemoval(TargetRow row) {
    return new TopicWriter.Outgoing(row.key(), row.key(), encoding.change(row, null));
  }

  String keyOf(TargetRow row) {
    if (!isUpsert) {
      return row.key();
    }
    return encoding.key(
        keyColumns.isEmpty()
            ? List.of(Value.of(row.key()))
            : keyColumns.stream().map(row.values()::get).toList());
  }

  Bytes valueOf(TargetRow row) {
    if (!isUpsert) {
      return encoding.change(row, row.values());
    }
    return encoding.row(
        keyColumns.isEmpty()
            ? Stream.concat(row.values().stream(), Stream.of(Value.of(row.key()))).toList()
            : row.values());
  }

  /** 0 for a message that has none. */
  long versionOf(byte[] value) {
    return isUpsert ? 0 : encoding.versionOf(value);
  }
}
