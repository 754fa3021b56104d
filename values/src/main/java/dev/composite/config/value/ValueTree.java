package dev.composite.config.value;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * A typed record as Avro and Parquet hold it: a {@link Value}, a list of trees, or a map of them by
 * name. It gives the fields that the same record would have as JSON.
 */
public sealed interface ValueTree {
  ValueTree EMPTY = new Leaf(Value.EMPTY);

  record Leaf(Value value) implements ValueTree {}

  record Items(List<ValueTree> items) implements ValueTree {}

  record Fields(Map<String, ValueTree> fields) implements ValueTree {
    /** Nested fields get dotted names. */
    public Map<String, Value> flat() {
      Map<String, Value> cells = new LinkedHashMap<>();
      addTo(cells, "");
      return cells;
    }

    private void addTo(Map<String, Value> cells, String prefix) {
      fields.forEach(
          (name, tree) -> {
            if (tree instanceof Fields nested) {
              nested.addTo(cells, prefix + name + ".");
            } else {
              cells.put(prefix + name, cell(tree));
            }
          });
    }
  }

  /** What is nested becomes JSON text. */
  static Value cell(ValueTree tree) {
    return tree instanceof Leaf leaf ? leaf.value() : Value.of(json(tree));
  }

  static String json(ValueTree tree) {
    if (tree instanceof Items list) {
      return list.items().stream().map(ValueTree::json).collect(joining(",", "[", "]"));
    }
    if (tree instanceof Fields object) {
      return object.fields().entrySet().stream()
          .map(field -> ValueJson.quoted(field.getKey()) + ":" + json(field.getValue()))
          .collect(joining(",", "{", "}"));
    }
    Value value = cell(tree);
    if (value.isEmpty()) {
      return "null";
    }
    return value instanceof Value.Decimal || value instanceof Value.Bool
        ? value.text()
        : ValueJson.quoted(value.text());
  }

  /** A floating-point number by its shortest digits, and as text if it is infinite or none. */
  static Value ofFloat(Number number) {
    return Double.isFinite(number.doubleValue())
        ? Value.of(new BigDecimal(number.toString()))
        : Value.of(number.toString());
  }

  /** A count of units since 1970, on the clocks of a zone. Of a repeated hour, it is the first. */
  static Value ofTimestamp(long count, ChronoUnit unit, ZoneId zone) {
    LocalDateTime time = LocalDateTime.ofInstant(Instant.EPOCH.plus(count, unit), ZoneOffset.UTC);
    return new Value.Timestamp(time.atZone(zone).toInstant());
  }

  /**
   * A count of units since midnight. PostgreSQL's day ends at 24:00, and MySQL's times run to 838
   * hours on either side of zero.
   */
  static Value ofTime(long count, ChronoUnit unit) {
    Duration time = Duration.of(count, unit).abs();
    String onTheClock = DateTimeFormatter.ISO_LOCAL_TIME.format(LocalTime.MIDNIGHT.plus(time));
    String hours = String.format(Locale.ROOT, "%s%02d", count < 0 ? "-" : "", time.toHours());
    return Value.of(hours + onTheClock.substring(2));
  }
}
