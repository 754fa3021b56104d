package dev.composite.store.log;

import dev.composite.config.value.Texts;
import java.io.Serializable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The keys after one, up to and with another.
 *
 * @param last null where the range has no end
 */
public record KeyRange(String after, @Nullable String last) implements Serializable {
  public static final KeyRange ALL = startingAfter("");

  public static KeyRange startingAfter(String key) {
    return new KeyRange(key, null);
  }

  <T extends LogEntry<T>> Stream<T> narrow(Stream<T> sorted) {
    return equals(ALL)
        ? sorted
        : sorted
            .dropWhile(entry -> Texts.compareByCodePoint(entry.key(), after) <= 0)
            .takeWhile(entry -> last == null || Texts.compareByCodePoint(entry.key(), last) <= 0);
  }
}
