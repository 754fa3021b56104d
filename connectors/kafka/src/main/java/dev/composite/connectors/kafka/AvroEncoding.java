package dev.composite.connectors.kafka;

import static java.util.Objects.requireNonNull;

import dev.composite.config.value.Value;
import dev.composite.connectors.avro.AvroColumn;
import dev.composite.connectors.avro.AvroRows;
import dev.composite.connectors.avro.Registry;
import dev.composite.spi.TargetRow;
import java.util.List;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * Avro, under schemas that have been registered.
 *
 * @param keys null under {@code format: changes}, whose keys are text
 */
record AvroEncoding(@Nullable AvroRows keys, AvroRows values) implements Encoding {
  /** Registers schemas that hold the columns' values. The key names are empty for changes. */
  static AvroEncoding register(BoundTopic target, List<AvroColumn> columns, List<String> keyNames) {
    Registry registry = ClusterOptions.registryOf(target.connection());
    if (keyNames.isEmpty()) {
      return new AvroEncoding(null, AvroRows.ofChanges(registry, target.name(), columns));
    }
    List<String> names = columns.stream().map(AvroColumn::name).toList();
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
}
