package dev.composite.job;

import static java.util.stream.Collectors.joining;

import dev.composite.config.value.Json;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The records of a random report's sources, changing at random. */
final class ReportHistory {
  /**
   * It has a value under x and another under y, of which a plain record shows one. Empty is null.
   */
  record Entry(String id, String k, String day, String seen, String g, String x, String y) {}

  private static final List<String> KEYS = Arrays.asList("1", "1", "1", "2", "2", "3", null);
  private static final List<String> DAYS =
      Arrays.asList("2026-01-01", "2026-01-02", "2026-01-10", "2026-02-01", "2026-03-01", null);
  private static final List<String> VALUES =
      Arrays.asList("0", "1", "2", "3", "3", "5", "10", "-4", "2.5", null, null);

  private final RandomReport report;
  private final Random random;
  private final Map<String, List<Entry>> entries = new HashMap<>();
  private int lastId;

  ReportHistory(RandomReport report, Random random) {
    this.report = report;
    this.random = random;
    for (String source : report.sources) {
      entries.put(
          source,
          new ArrayList<>(
              Stream.generate(() -> newEntry(newId(source))).limit(random.nextInt(14)).toList()));
    }
  }

  void change(String source) {
    List<Entry> own = entries.get(source);
    for (int edit = 1 + random.nextInt(5); edit > 0; edit--) {
      int kind = own.isEmpty() ? 0 : random.nextInt(30);
      int chosen = own.isEmpty() ? 0 : random.nextInt(own.size());
      if (kind < 11) {
        own.add(chosen, newEntry(newId(source)));
      } else if (kind < 22) {
        own.set(chosen, edited(own.get(chosen)));
      } else if (kind < 29) {
        own.remove(chosen);
      } else {
        own.clear();
      }
    }
  }

  String content(String source) {
    Stream<Entry> own = entries.get(source).stream();
    return switch (expansionOf(source)) {
      case NONE ->
          own.map(
                  entry ->
                      line(entry.id(), entry.k(), entry.day(), entry.seen(), entry.g(), entry.x()))
              .collect(joining("", "id,k,day,seen,g,v\n", ""));
      case UNPIVOT ->
          own.map(entry -> line(entry.id(), entry.k(), entry.day(), entry.x(), entry.y()))
              .collect(joining("", "id,k,day,x,y\n", ""));
      case UNNEST -> Json.write(Map.of("data", own.map(ReportHistory::nested).toList()));
    };
  }

  /** The source's rows once they are expanded: k, day, seen, g and v. */
  List<List<String>> rowsOf(String source) {
    boolean expands = expansionOf(source) != RandomReport.Expansion.NONE;
    return entries.get(source).stream()
        .flatMap(
            entry ->
                expands
                    ? elements(entry).entrySet().stream()
                        .map(
                            element ->
                                Arrays.asList(
                                    entry.k(),
                                    entry.day(),
                                    null,
                                    element.getKey(),
                                    element.getValue()))
                    : Stream.of(
                        Arrays.asList(entry.k(), entry.day(), entry.seen(), entry.g(), entry.x())))
        .toList();
  }

  private RandomReport.Expansion expansionOf(String source) {
    return source.equals("sales") ? report.expansion : RandomReport.Expansion.NONE;
  }

  private static Map<String, String> elements(Entry entry) {
    Map<String, String> elements = new TreeMap<>();
    elements.put("x", entry.x());
    elements.put("y", entry.y());
    elements.values().removeIf(Objects::isNull);
    return elements;
  }

  private static Map<String, Object> nested(Entry entry) {
    Map<String, Object> record = new TreeMap<>();
    record.put("id", entry.id());
    record.put("k", entry.k());
    record.put("day", entry.day());
    record.put(
        "lines",
        elements(entry).entrySet().stream()
            .map(element -> new TreeMap<>(Map.of("g", element.getKey(), "v", element.getValue())))
            .toList());
    return record;
  }

  private static String line(String... cells) {
    return Stream.of(cells).map(cell -> cell == null ? "" : cell).collect(joining(",", "", "\n"));
  }

  private Entry edited(Entry old) {
    Entry other = newEntry(old.id());
    return switch (random.nextInt(3)) {
      case 0 -> new Entry(old.id(), old.k(), old.day(), other.seen(), old.g(), other.x(), old.y());
      case 1 -> new Entry(old.id(), old.k(), other.day(), old.seen(), old.g(), old.x(), old.y());
      default -> other;
    };
  }

  private String newId(String source) {
    return source.equals("sales") && !report.keyed ? "same" : "r" + ++lastId;
  }

  private Entry newEntry(String id) {
    return new Entry(
        id,
        pick(KEYS),
        pick(DAYS),
        pick(DAYS),
        pick(Arrays.asList("x", "y", "z", null)),
        pick(VALUES),
        pick(VALUES));
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
