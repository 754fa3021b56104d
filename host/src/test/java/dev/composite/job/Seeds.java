package dev.composite.job;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toSet;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashSet;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/**
 * The seeds of a random test. {@code -Dhistories.minutes=30} keeps trying new ones, from {@code
 * -Dhistories.from=N} on.
 */
final class Seeds {
  private static final int CANDIDATES = 20;

  /** Each source, and each property with the first word of its value. */
  private static final Pattern FEATURE = Pattern.compile("alias: \\w+|\\w+: ['\\[]?[A-Za-z-]*");

  private Seeds() {}

  /** Neighbouring seeds would give Random nearly the same first choices. */
  static Random random(long seed) {
    return new Random(new SplittableRandom(seed).nextLong());
  }

  static Set<String> featuresOf(String yaml) {
    return FEATURE.matcher(yaml).results().map(MatchResult::group).collect(toSet());
  }

  /** By default, the few of the first twenty that together have every feature of the twenty. */
  static LongStream covering(Function<Random, Set<String>> features) {
    long first = Long.getLong("histories.from", 1);
    Long minutes = Long.getLong("histories.minutes");
    if (minutes != null) {
      Instant end = Instant.now().plus(Duration.ofMinutes(minutes));
      return LongStream.iterate(
          first, seed -> seed == first || Instant.now().isBefore(end), seed -> seed + 1);
    }
    Map<Long, Set<String>> uncovered = new TreeMap<>();
    LongStream.range(first, first + CANDIDATES)
        .forEach(seed -> uncovered.put(seed, new HashSet<>(features.apply(random(seed)))));
    LongStream.Builder chosen = LongStream.builder();
    while (!uncovered.isEmpty()) {
      long richest = Collections.max(uncovered.keySet(), comparing(s -> uncovered.get(s).size()));
      chosen.add(richest);
      Set<String> covered = uncovered.remove(richest);
      uncovered.values().forEach(left -> left.removeAll(covered));
      uncovered.values().removeIf(Set::isEmpty);
    }
    return chosen.build();
  }
}
