package dev.composite.host.check;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.composite.config.value.Coercion;
import dev.composite.config.value.FieldNames;
import dev.composite.config.value.Numbers;
import dev.composite.config.value.Suggestions;
import dev.composite.config.value.Texts;
import dev.composite.config.value.Times;
import dev.composite.config.value.Value;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * What differs between a table's rows and those that a test expects, in any order and with any of
 * the columns.
 */
final class RowDifference {
  private static final int UNPAIRED = -1;

  private final FieldNames columns;
  private final List<List<Value>> actual;
  private final List<Map<String, Value>> expected;
  private final ZoneId zone;

  /** For each of the table's rows, the expected one that it equals. */
  private final int[] partners;

  RowDifference(
      List<String> columns,
      List<List<Value>> actual,
      List<Map<String, Value>> expected,
      ZoneId zone) {
    this.columns = new FieldNames(columns);
    this.actual = actual;
    this.expected = expected;
    this.zone = zone;
    partners = new int[actual.size()];
    Arrays.fill(partners, UNPAIRED);
  }

  /** A sentence for each difference. */
  List<String> sentences() {
    Set<String> unknown = new LinkedHashSet<>();
    expected.forEach(row -> unknown.addAll(row.keySet()));
    unknown.removeIf(columns::has);
    if (!unknown.isEmpty()) {
      return unknown.stream().map(this::noSuchColumn).toList();
    }
    List<Integer> unmet =
        IntStream.range(0, expected.size())
            .filter(row -> !pair(row, new BitSet()))
            .boxed()
            .toList();
    List<Integer> spare =
        IntStream.range(0, actual.size())
            .filter(row -> partners[row] == UNPAIRED)
            .boxed()
            .collect(Collectors.toCollection(ArrayList::new));
    List<String> sentences = new ArrayList<>();
    for (int wanted : unmet) {
      Map<String, Value> cells = expected.get(wanted);
      Optional<Integer> closest =
          spare.stream()
              .min(Comparator.comparingInt(row -> differing(cells, row).size()))
              .filter(row -> unmet.size() == 1 || differing(cells, row).size() < cells.size());
      if (closest.isEmpty()) {
        sentences.add("Row %s is missing: %s.".formatted(wanted + 1, show(cells)));
        continue;
      }
      spare.remove(closest.get());
      for (String column : differing(cells, closest.get())) {
        sentences.add(
            "In row %s (%s), `%s` should be %s, and is %s."
                .formatted(
                    wanted + 1,
                    show(cells.values().iterator().next()),
                    column,
                    show(requireNonNull(cells.get(column))),
                    show(cell(closest.get(), column))));
      }
    }
    spare.forEach(row -> sentences.add("This row is not expected: " + show(asMap(row)) + "."));
    return sentences;
  }

  private String noSuchColumn(String name) {
    return "The table has no column `" + name + "`. " + Suggestions.choose(name, columns.names());
  }

  /** An expected row with few columns may fit several, so an earlier pair gives way if it can. */
  private boolean pair(int wanted, BitSet tried) {
    for (int row = 0; row < actual.size(); row++) {
      if (!tried.get(row) && differing(expected.get(wanted), row).isEmpty()) {
        tried.set(row);
        if (partners[row] == UNPAIRED || pair(partners[row], tried)) {
          partners[row] = wanted;
          return true;
        }
      }
    }
    return false;
  }

  private List<String> differing(Map<String, Value> cells, int row) {
    return cells.entrySet().stream()
        .filter(cell -> !agrees(cell.getValue(), cell(row, cell.getKey())))
        .map(Map.Entry::getKey)
        .toList();
  }

  /**
   * A test's text stands for any value that is written so. Text that has come through as it was
   * keeps its spelling.
   */
  private boolean agrees(Value wanted, Value found) {
    if (wanted.text().equals(found.text())) {
      return true;
    }
    if (found instanceof Value.Decimal || wanted instanceof Value.Decimal) {
      return Coercion.NUMERIC.normalize(wanted).equals(Coercion.NUMERIC.normalize(found));
    }
    return found instanceof Value.Timestamp
        ? Times.asMoment(wanted, zone).equals(found)
        : found instanceof Value.Bool && wanted.text().equalsIgnoreCase(found.text());
  }

  private Value cell(int row, String column) {
    return actual.get(row).get(columns.find(column));
  }

  private Map<String, Value> asMap(int row) {
    Map<String, Value> cells = new LinkedHashMap<>();
    columns.names().forEach(column -> cells.put(column, cell(row, column)));
    return cells;
  }

  private static String show(Map<String, Value> cells) {
    return cells.entrySet().stream()
        .map(cell -> cell.getKey() + " " + show(cell.getValue()))
        .collect(joining(", "));
  }

  private static String show(Value value) {
    if (value.isEmpty()) {
      return "empty";
    }
    return value instanceof Value.Text && Numbers.read(value) == null
        ? Texts.quote(value.text())
        : value.text();
  }
}
