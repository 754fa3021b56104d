package dev.composite.job.stream;

import dev.composite.config.value.Keys;
import dev.composite.config.value.Value;
import dev.composite.spi.RawRecord;
import dev.composite.spi.flink.StreamEvent.KeyedMessage;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * A message's key.
 *
 * @param text nothing if the message has none
 * @param fields if it is a record
 */
record MessageKey(String text, Optional<RawRecord> fields) {
  /** The decoder takes the fields out of any schema around them. */
  static MessageKey of(KeyedMessage message, UnaryOperator<RawRecord> decoder) {
    return new MessageKey(
        message.key(), message.keyFields().map(decoder).filter(key -> key.problem() == null));
  }

  /** As a row's key: the values of a record, in the order of their names, or else its text. */
  Optional<String> identity() {
    if (text.isEmpty()) {
      return Optional.empty();
    }
    List<Value> parts = fields.map(MessageKey::inOrderOfNames).orElse(List.of());
    boolean isWhole = !parts.isEmpty() && parts.stream().noneMatch(part -> part.text().isEmpty());
    return Optional.of(Keys.of(isWhole ? parts : List.of(Value.of(text))));
  }

  boolean has(List<String> names) {
    return fields.filter(key -> names.stream().allMatch(key.fields()::has)).isPresent();
  }

  private static List<Value> inOrderOfNames(RawRecord key) {
    return key.values().size() == 1
        ? key.values()
        : key.fields().names().stream().sorted().map(key::value).toList();
  }
}
