package dev.composite.store.log;

import dev.composite.config.value.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The keys after one, up to and with another.
 *
 * @param last null where the range has no end
 */
public record KeyRange(String after, @Nullable String last) {
  public static final KeyRange ALL = startingAfter("");

  public static KeyRange startingAfter(String key) {
    return new KeyRange(key, null);
  }

  /** Cuts all keys into ranges that have about as many of some segments' blocks each. */
  public static List<KeyRange> dividing(List<StoredSegment> segments, int most) {
    List<String> ends =
        segments.stream()
            .map(stored -> stored.segment().blocks())
            .flatMap(blocks -> blocks.stream().limit(blocks.size() - 1L))
            .map(Segment.Block::lastKey)
            .distinct()
            .sorted(Texts::compareByCodePoint)
            .toList();
    int count = Math.min(most, ends.size() + 1);
    List<KeyRange> ranges = new ArrayList<>();
    String after = "";
    for (int range = 1; range < count; range++) {
      String last = ends.get(range * (ends.size() + 1) / count - 1);
      ranges.add(new KeyRange(after, last));
      after = last;
    }
    ranges.add(startingAfter(after));
    return ranges;
  }

  public <T> Stream<T> narrow(Stream<T> sorted, Function<T, String> keyOf) {
    return equals(ALL)
        ? sorted
        : sorted
            .dropWhile(entry -> Texts.compareByCodePoint(keyOf.apply(entry), after) <= 0)
            .takeWhile(
                entry -> last == null || Texts.compareByCodePoint(keyOf.apply(entry), last) <= 0);
  }
}
