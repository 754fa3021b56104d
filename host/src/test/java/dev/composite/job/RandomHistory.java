package dev.composite.job;

import static java.util.stream.Collectors.joining;

import dev.composite.job.RandomDefinition.Source;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The rows of a random definition's sources, changing at random. */
final class RandomHistory {
  static final List<String> FIELDS = List.of("id", "k1", "k2", "k3", "g", "v", "seen");

  private static final List<String> KEYS =
      List.of("1", "1", "1", "1", "01", " 1.0", "2", "2", "2", "3", "a", "A", "", " ");
  private static final List<String> GROUPS = List.of("x", "X", "y", "z", "");
  private static final List<String> VALUES =
      List.of("1", "1.0", "2", "3", "10", "-4", "0.25", "0", "007", "12", "5", "6", "", "", "oops");
  private static final List<String> TIMES = List.of("2026-01-01", "2026-01-02", "2026-02-01", "");

  private final Random random;
  private final Map<Source, List<List<String>>> rows = new HashMap<>();
  private int lastId;

  RandomHistory(RandomDefinition definition, Random random) {
    this.random = random;
    for (Source source : definition.sources) {
      rows.put(source, new ArrayList<>());
      for (int count = random.nextInt(10); count > 0; count--) {
        rows.get(source).add(newRow(source));
      }
    }
  }

  static String fileOf(Source source) {
    return "s" + source.index() + (source.json() ? ".json" : ".csv");
  }

  List<List<String>> rowsOf(Source source) {
    return rows.get(source);
  }

  void change(Source source) {
    List<List<String>> own = rows.get(source);
    for (int edit = 1 + random.nextInt(5); edit > 0; edit--) {
      int kind = own.isEmpty() ? 0 : random.nextInt(40);
      int chosen = own.isEmpty() ? 0 : random.nextInt(own.size());
      if (kind < 12) {
        own.add(chosen, newRow(source));
      } else if (kind < 28) {
        int field = 1 + random.nextInt(FIELDS.size() - 1);
        own.get(chosen).set(field, newRow(source).get(field));
      } else if (kind < 35) {
        own.remove(chosen);
      } else if (kind < 38) {
        own.add(new ArrayList<>(own.get(chosen)));
      } else if (kind < 39) {
        own.get(chosen).set(0, source.keyed() ? "" : "other");
      } else {
        own.clear();
      }
    }
    // A file in which no record has a key is unreadable, and not a table to compare.
    if (own.stream().allMatch(row -> row.get(0).isEmpty())) {
      own.clear();
    }
  }

  String content(Source source) {
    if (!source.json()) {
      return Stream.concat(Stream.of(FIELDS), rows.get(source).stream())
          .map(row -> String.join(",", row) + ",row\n")
          .collect(joining());
    }
    return rows.get(source).stream().map(RandomHistory::json).collect(joining(",\n", "[", "]"));
  }

  static String json(List<String> row) {
    return IntStream.range(0, FIELDS.size())
        .filter(field -> !row.get(field).isEmpty())
        .mapToObj(field -> "\"%s\": \"%s\", ".formatted(FIELDS.get(field), row.get(field)))
        .collect(joining("", "{", "\"row\": \"row\"}"));
  }

  private List<String> newRow(Source source) {
    String id = source.keyed() ? "r" + ++lastId : "same";
    return new ArrayList<>(
        List.of(id, pick(KEYS), pick(KEYS), pick(KEYS), pick(GROUPS), pick(VALUES), pick(TIMES)));
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
