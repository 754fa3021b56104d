package dev.composite.connectors.kafka;

import dev.composite.config.definition.BoundDefinition.MessageFormat;
import dev.composite.config.plan.OutputPlan;
import dev.composite.config.table.TableLayout;
import dev.composite.config.value.FieldType;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueException;
import dev.composite.connectors.avro.AvroColumn;
import dev.composite.connectors.kafka.BoundTopicOptions.BoundTopic;
import dev.composite.job.deliver.MappedRows;
import dev.composite.store.delivery.Outbox;
import dev.composite.store.rows.StoredRow;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.utils.Bytes;

/**
 * The message that stands for a row in a bound topic. A row that none can hold is a {@link
 * ValueException}.
 */
final class MessageLayout {
  private static final String ROW_KEY = "_key";

  private final MappedRows rows;
  private final boolean isUpsert;

  /** The key columns, by their index; empty unless the composite has some and all are sent. */
  private final List<Integer> keyColumns;

  private final List<String> keyNames;
  private final Encoding encoding;

  /** The outbox is in a pass. */
  MessageLayout(BoundTopic target, MappedRows rows, OutputPlan output, Outbox outbox) {
    this.rows = rows;
    isUpsert = target.format() == MessageFormat.UPSERT;
    List<OptionalInt> found =
        output.key().stream()
            .map(part -> rows.indexOf(output.columns().get(part.column()).name()))
            .toList();
    keyColumns =
        found.contains(OptionalInt.empty())
            ? List.of()
            : found.stream().map(OptionalInt::getAsInt).toList();

    if (!isUpsert) {
      keyNames = List.of();
      encoding = encoding(target, outbox, rows.names());
    } else if (keyColumns.isEmpty()) {
      keyNames = List.of(ROW_KEY);
      encoding =
          encoding(
              target, outbox, Stream.concat(rows.names().stream(), Stream.of(ROW_KEY)).toList());
    } else {
      keyNames = keyColumns.stream().map(rows.names()::get).toList();
      encoding = encoding(target, outbox, rows.names());
    }
  }

  /** Differs when rows that were sent would now be written otherwise. */
  String shape() {
    return (isUpsert ? "upsert " + keyNames : "changes") + encoding.shape();
  }

  /** Whether it has refused a row that a new layout would take. */
  boolean isOutgrown() {
    return encoding.isOutgrown();
  }

  TopicWriter.Outgoing of(StoredRow row) {
    List<Value> values = rows.values(row);
    Optional<String> oversize = rows.oversize(values);
    if (oversize.isPresent()) {
      throw new ValueException(oversize.get());
    }
    return new TopicWriter.Outgoing(row.key(), key(row, values), value(row, values));
  }

  /** A removal of {@code format: changes} that leaves its last row out. */
  TopicWriter.Outgoing bareRemoval(StoredRow row) {
    return new TopicWriter.Outgoing(row.key(), row.key(), encoding.change(row, null));
  }

  String keyOf(StoredRow row) {
    return key(row, rows.values(row));
  }

  Bytes valueOf(StoredRow row) {
    return value(row, rows.values(row));
  }

  /** Whether a message is the one that stands for a live row. */
  boolean isOf(StoredRow row, ConsumerRecord<byte[], byte[]> message) {
    try {
      return !row.isRemoved()
          && keyOf(row).equals(KeyText.of(message.key()))
          && Arrays.equals(valueOf(row).get(), message.value());
    } catch (ValueException unfit) {
      return false;
    }
  }

  /** 0 for a message that has none. */
  long versionOf(byte[] value) {
    return isUpsert ? 0 : encoding.versionOf(value);
  }

  private String key(StoredRow row, List<Value> values) {
    if (!isUpsert) {
      return row.key();
    }
    return encoding.key(
        keyColumns.isEmpty()
            ? List.of(Value.of(row.key()))
            : keyColumns.stream().map(values::get).toList());
  }

  private Bytes value(StoredRow row, List<Value> values) {
    if (!isUpsert) {
      return encoding.change(row, values);
    }
    return encoding.row(
        keyColumns.isEmpty()
            ? Stream.concat(values.stream(), Stream.of(Value.of(row.key()))).toList()
            : values);
  }

  private Encoding encoding(BoundTopic target, Outbox outbox, List<String> names) {
    if (target.encoding() == Encoding.Name.JSON) {
      return new JsonEncoding(keyNames, names);
    }
    List<AvroColumn> columns = new ArrayList<>();
    for (int index = 0; index < rows.names().size(); index++) {
      FieldType declared = rows.column(index).map(TableLayout.Column::type).orElse(null);
      columns.add(new AvroColumn(names.get(index), declared));
    }
    try (Stream<StoredRow> all = outbox.all()) {
      all.map(rows::values).forEach(values -> see(values, columns));
    }
    if (names.size() > columns.size()) {
      columns.add(new AvroColumn(ROW_KEY, FieldType.TEXT));
    }
    return AvroEncoding.register(target, columns, keyNames);
  }

  private static void see(List<Value> values, List<AvroColumn> columns) {
    for (int index = 0; index < values.size(); index++) {
      columns.get(index).see(values.get(index));
    }
  }
}
