package dev.composite.config.value;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.Map;

/**
 * Steps through the cells of an object that {@link ValueJson} has written, and decodes only what it
 * is asked for. That form has one spelling for each value, so two cells are equal if their text is.
 */
final class CellCursor {
  private static final String DATE = "{\"date\":\"";

  private final String json;
  private int nameStart;
  private int valueStart;

  /** The place of the comma or brace after the cell. */
  private int end;

  CellCursor(String json) {
    this.json = json;
    next();
    if (isAtACell() && json.charAt(valueStart) == '[') {
      next(); // That is the list of failures.
    }
  }

  boolean isAtACell() {
    return nameStart < json.length() - 1;
  }

  void next() {
    nameStart = end + 1;
    if (isAtACell()) {
      valueStart = endOfText(nameStart) + 2;
      end = endOfValue();
    }
  }

  String name() {
    String name = json.substring(nameStart + 1, valueStart - 2);
    return name.indexOf('\\') < 0 ? name : ValueJson.parseArray("[\"" + name + "\"]").get(0).text();
  }

  /** Plain text, numbers and dates, which most cells are, need no parser. */
  Value value() {
    String value = json.substring(valueStart, end);
    if (value.charAt(0) == '"' && value.indexOf('\\') < 0) {
      return Value.of(value.substring(1, value.length() - 1));
    }
    if (value.startsWith(DATE) && value.length() == DATE.length() + "2026-01-31\"}".length()) {
      return requireNonNull(
          IsoTimes.read(value.substring(DATE.length(), value.length() - 2), ZoneOffset.UTC));
    }
    return value.charAt(0) == '-' || Character.isDigit(value.charAt(0))
        ? Value.of(new BigDecimal(value))
        : ValueJson.parseArray("[" + value + "]").get(0);
  }

  boolean hasTheNameOf(CellCursor other) {
    return json.regionMatches(nameStart, other.json, other.nameStart, valueStart - nameStart);
  }

  boolean hasTheValueOf(CellCursor other) {
    int length = end - valueStart;
    return length == other.end - other.valueStart
        && json.regionMatches(valueStart, other.json, other.valueStart, length);
  }

  /** The text of this cell's value and of all that follow, by name. It ends past them. */
  Map<String, String> takeRest() {
    Map<String, String> cells = new HashMap<>();
    for (; isAtACell(); next()) {
      cells.put(name(), json.substring(valueStart, end));
    }
    return cells;
  }

  private int endOfValue() {
    int depth = 0;
    for (int index = valueStart; ; index++) {
      char next = json.charAt(index);
      if (next == '"') {
        index = endOfText(index);
      } else if (depth == 0 && (next == ',' || next == '}')) {
        return index;
      } else if (next == '[' || next == '{') {
        depth++;
      } else if (next == ']' || next == '}') {
        depth--;
      }
    }
  }

  /** The place of the closing quote. */
  private int endOfText(int openingQuote) {
    int index = openingQuote + 1;
    for (char next = json.charAt(index); next != '"'; next = json.charAt(index)) {
      index += next == '\\' ? 2 : 1;
    }
    return index;
  }
}
