package dev.composite.spi;

import dev.composite.config.value.FieldType;
import dev.composite.config.value.Schema;
import dev.composite.config.value.Value;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A composite's table, as one target is sent it.
 *
 * @param composite its id
 * @param zone the definition's
 * @param columns under the target's names, with a type where the definition or a source tells it
 * @param keyColumns the positions of the composite's key; none unless it has one that is sent whole
 * @param isNamedByData whether a field that turns up in a source becomes a further column
 * @param values reads every row, for a target that takes types from the values. It works only in
 *     the call that was given the layout, and its stream must be closed
 */
public record TargetLayout(
    String composite,
    ZoneId zone,
    Schema columns,
    List<Integer> keyColumns,
    boolean isNamedByData,
    Supplier<Stream<List<Value>>> values) {

  public List<String> names() {
    return columns.names();
  }

  public Optional<FieldType> typeOf(int column) {
    return Optional.ofNullable(columns.types().get(names().get(column)));
  }
}
