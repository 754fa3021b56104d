package dev.composite.operators.join;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The keys of one step that multiply most, in bounded memory. No key that it lacks multiplies more
 * than one that it has.
 */
final class WorstKeys {
  static final int REPORTED = 20;
  private static final int KEPT = 200;

  record Ranked(String key, long multiplied, SideCounts counts) {}

  private final Map<String, Ranked> byKey = new HashMap<>();
  private final NavigableSet<Ranked> worstFirst =
      new TreeSet<>(
          Comparator.comparingLong(Ranked::multiplied).reversed().thenComparing(Ranked::key));

  /** The most that a key which was let go may have. */
  private long floor;

  void set(Ranked key) {
    Ranked known = byKey.remove(key.key());
    if (known != null) {
      worstFirst.remove(known);
    }
    if (key.multiplied() == 0 || key.multiplied() < floor) {
      return;
    }
    byKey.put(key.key(), key);
    worstFirst.add(key);
    if (worstFirst.size() > KEPT) {
      Ranked least = requireNonNull(worstFirst.pollLast());
      byKey.remove(least.key());
      floor = least.multiplied();
    }
  }

  /** Whether so many have been mended that keys which were let go are now among the worst. */
  boolean isDepleted() {
    return floor > 0 && worstFirst.size() < REPORTED;
  }

  Stream<Ranked> worst() {
    return worstFirst.stream().limit(REPORTED);
  }
}
