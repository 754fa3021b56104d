package dev.composite.spi;

import dev.composite.config.value.ValueException;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Reads a target in which a key's last message stands, as in a compacted topic. A row that no
 * message can hold is a {@link ValueException}.
 */
public non-sealed interface MessageReader extends TargetReader {
  /** The key of a live row's message. */
  String keyOf(TargetRow row);

  /** The {@link TargetMessage#content} of a live row's message. */
  String contentOf(TargetRow row);

  /** Hands over the messages of some keys, each key's in order, but for other composites' ones. */
  void scan(Predicate<String> keys, Consumer<TargetMessage> messages);
}
