package dev.composite.connectors.kafka;

import static java.util.Objects.requireNonNull;

import dev.composite.config.value.FieldType;
import dev.composite.config.value.Value;
import dev.composite.connectors.avro.AvroColumn;
import dev.composite.connectors.avro.AvroRows;
import dev.composite.connectors.avro.Registry;
import dev.composite.spi.TargetLayout;
import dev.composite.spi.TargetRow;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * Avro, under schemas that have been registered.
 *
 * @param keys null under {@code format: changes}, whose keys are text
 */
record AvroEncoding(@Nullable AvroRows keys, AvroRows values) implements Encoding {
  /**
   * Registers schemas that hold the table's values. A job that resumes goes on in those that the
   * registry has, so that it need not read every row at each start.
   *
   * @param names the table's, and then that of the row's key if it is sent as a column
   * @param keyNames empty under {@code format: changes}
   */
  static AvroEncoding register(
      BoundTopic target,
      TargetLayout table,
      List<String> names,
      List<String> keyNames,
      boolean resumes) {
    Registry registry = ClusterOptions.registryOf(target.connection());
    List<AvroColumn> columns = new ArrayList<>();
    for (int index = 0; index < names.size(); index++) {
      FieldType type =
          index < table.names().size() ? table.typeOf(index).orElse(null) : FieldType.TEXT;
      columns.add(new AvroColumn(names.get(index), type));
    }
    if (!resumes || !AvroRows.hasFieldsFor(registry, target.name(), names)) {
      try (Stream<List<Value>> rows = table.values().get()) {
        rows.forEach(values -> see(values, columns));
      }
    }
    if (keyNames.isEmpty()) {
      return new AvroEncoding(null, AvroRows.ofChanges(registry, target.name(), columns));
    }
    List<AvroColumn> key = keyNames.stream().map(name -> columns.get(names.indexOf(name))).toList();
    AvroRows values = AvroRows.ofValues(registry, target.name(), columns);
    return new AvroEncoding(AvroRows.ofKeys(registry, target.name(), key, values), values);
  }

  @Override
  public boolean isOutgrown() {
    return values.isOutgrown() || (keys != null && keys.isOutgrown());
  }

  @Override
  public String shape() {
    return " avro " + (keys == null ? "" : keys.id()) + " " + values.id();
  }

  @Override
  public String key(List<Value> parts) {
    return KeyText.of(requireNonNull(keys).row(parts));
  }

  @Override
  public Bytes row(List<Value> cells) {
    return Bytes.wrap(values.row(cells));
  }

  @Override
  public Bytes change(TargetRow row, @Nullable List<Value> cells) {
    return Bytes.wrap(values.change(row.removed(), row.key(), row.version(), cells, row.sources()));
  }

  @Override
  public long versionOf(byte[] change) {
    return AvroRows.versionOf(change);
  }

  private static void see(List<Value> values, List<AvroColumn> columns) {
    for (int index = 0; index < values.size(); index++) {
      columns.get(index).see(values.get(index));
    }
  }
}
