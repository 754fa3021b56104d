package dev.composite.host.preview;

import static java.util.stream.Collectors.joining;

import dev.composite.config.value.Coercion;
import dev.composite.config.value.Texts;
import dev.composite.config.value.Value;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Keeps the few keys, of any number, that are most like one which was looked for in vain. */
final class NearestKeys {
  private static final int KEPT = 3;
  private static final int MOST_EDITS = 3;

  private record Near(int edits, String key) {}

  private final String wanted;
  private final LevenshteinDistance distance;
  private final NavigableSet<Near> nearest =
      new TreeSet<>(Comparator.comparingInt(Near::edits).thenComparing(Near::key));

  NearestKeys(List<String> parts) {
    wanted = plain(parts);
    distance = new LevenshteinDistance(Math.min(MOST_EDITS, (wanted.length() + 2) / 3));
  }

  void offer(List<String> parts) {
    int edits = distance.apply(wanted, plain(parts));
    if (edits >= 0) {
      nearest.add(new Near(edits, Texts.excerpt(String.join(", ", parts))));
    }
    if (nearest.size() > KEPT) {
      nearest.pollLast();
    }
  }

  /** The most alike first. */
  List<String> keys() {
    return nearest.stream().map(Near::key).toList();
  }

  /** Case and a number's spelling cost no edit. */
  private static String plain(List<String> parts) {
    return parts.stream()
        .map(part -> Coercion.NUMERIC.normalize(Value.of(Texts.excerpt(part))).text())
        .collect(joining(","));
  }
}
