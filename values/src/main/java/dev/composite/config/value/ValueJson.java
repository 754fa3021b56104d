package dev.composite.config.value;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/**
 * Values as JSON that keeps their type: {@code null}, text, a number, a boolean, {@code
 * {"date":…}}, {@code {"timestamp":…}} or {@code {"json":…}}. Keys and stored rows are written this
 * way, so the form is frozen.
 */
public final class ValueJson {
  private static final String FAILURES = "{\"\":";
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNumberLength(Integer.MAX_VALUE)
                  .maxStringLength(Integer.MAX_VALUE)
                  .maxNameLength(Integer.MAX_VALUE)
                  .build())
          .build();

  private ValueJson() {}

  public static String array(List<Value> values) {
    if (values.size() == 1
        && values.get(0) instanceof Value.Text only
        && !needsEscapes(only.text())) {
      return "[\"" + only.text() + "\"]";
    }
    StringBuilder json = new StringBuilder(32).append('[');
    for (int index = 0; index < values.size(); index++) {
      append(index > 0 ? json.append(',') : json, values.get(index));
    }
    return json.append(']').toString();
  }

  /** An object of the cells that are not empty, in their order. */
  public static String object(Map<String, Value> cells) {
    StringBuilder json = new StringBuilder(128).append('{');
    cells.forEach((name, value) -> appendCell(json, name, value));
    return json.append('}').toString();
  }

  /** The same, for names that all differ. */
  public static String object(List<String> names, List<Value> values) {
    StringBuilder json = new StringBuilder(128).append('{');
    for (int index = 0; index < names.size(); index++) {
      appendCell(json, names.get(index), values.get(index));
    }
    return json.append('}').toString();
  }

  /** An object as other programs read it: with every cell, and with times as ISO text. */
  public static String plainObject(List<String> names, List<Value> values) {
    StringBuilder json = new StringBuilder(128).append('{');
    for (int index = 0; index < names.size(); index++) {
      appendText(index > 0 ? json.append(',') : json, names.get(index));
      appendPlain(json.append(':'), values.get(index));
    }
    return json.append('}').toString();
  }

  /** One value, as {@link #plainObject} has it. */
  public static String plain(Value value) {
    StringBuilder json = new StringBuilder();
    appendPlain(json, value);
    return json.toString();
  }

  private static void appendPlain(StringBuilder json, Value value) {
    if (value instanceof Value.Document) {
      json.append(value.text());
    } else if (value instanceof Value.Date || value instanceof Value.Timestamp) {
      appendText(json, value.text());
    } else {
      append(json, value);
    }
  }

  /**
   * Throws a {@link ValueException} unless the text is one array or object. It loses its spacing.
   */
  static Value document(String text) {
    StringWriter compact = new StringWriter();
    try (JsonParser parser = JsonFlattener.JSON.createParser(text);
        JsonGenerator generator = JSON.createGenerator(compact)) {
      if (parser.nextToken() != null && parser.currentToken().isStructStart()) {
        generator.copyCurrentStructureExact(parser);
        generator.flush();
        if (parser.nextToken() == null) {
          return new Value.Document(compact.toString());
        }
      }
    } catch (IOException broken) {
      // It is refused below.
    }
    throw new ValueException(Texts.quote(text) + " is not a JSON array or object");
  }

  /**
   * The items of a document's array, or the fields of its object, as far as JSON tells their types.
   */
  public static Map<String, Value> partsOf(Value.Document document) {
    String json = document.text();
    try (JsonParser parser = JSON.createParser(json)) {
      Map<String, Value> parts = new LinkedHashMap<>();
      boolean isObject = parser.nextToken() == JsonToken.START_OBJECT;
      while (!parser.nextToken().isStructEnd()) {
        String name = isObject ? parser.currentName() : String.valueOf(parts.size() + 1);
        if ((isObject ? parser.nextToken() : parser.currentToken()).isStructStart()) {
          int start = (int) parser.currentTokenLocation().getCharOffset();
          int end = (int) parser.skipChildren().currentLocation().getCharOffset();
          parts.put(name, new Value.Document(json.substring(start, end)));
        } else {
          parts.put(name, read(parser));
        }
      }
      return parts;
    } catch (IOException damaged) {
      throw new UncheckedIOException(damaged);
    }
  }

  /** An object with one more cell at its end. */
  public static String withCell(String object, String name, Value value) {
    StringBuilder json = new StringBuilder(object).deleteCharAt(object.length() - 1);
    appendCell(json, name, value);
    return json.append('}').toString();
  }

  /**
   * An object that also says which of its cells have failed, and why. They come first, as an array
   * under no name. No cell is an array, so whoever reads the cells passes over it.
   */
  public static String withFailures(String object, Map<String, String> causes) {
    if (causes.isEmpty()) {
      return object;
    }
    List<Value> pairs = new ArrayList<>();
    causes.forEach((name, cause) -> pairs.addAll(List.of(Value.of(name), Value.of(cause))));
    return FAILURES + array(pairs) + (object.equals("{}") ? "" : ",") + object.substring(1);
  }

  /** What {@link #withFailures} was given. */
  public static Map<String, String> parseFailures(String object) {
    if (!object.startsWith(FAILURES + '[')) {
      return Map.of();
    }
    List<Value> pairs = parseArray(object.substring(FAILURES.length()));
    Map<String, String> causes = new LinkedHashMap<>();
    for (int name = 0; name < pairs.size(); name += 2) {
      causes.put(pairs.get(name).text(), pairs.get(name + 1).text());
    }
    return causes;
  }

  public static String quoted(String text) {
    return appendText(new StringBuilder(), text).toString();
  }

  public static List<Value> parseArray(String json) {
    // Most keys are one plain text, for which a parser would cost ten times as much.
    int end = json.length() - 2;
    if (json.startsWith("[\"")
        && json.endsWith("]")
        && json.indexOf('"', 2) == end
        && json.indexOf('\\') < 0) {
      return List.of(Value.of(json.substring(2, end)));
    }
    try (JsonParser parser = JSON.createParser(json)) {
      List<Value> values = new ArrayList<>();
      parser.nextToken();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        values.add(read(parser));
      }
      return values;
    } catch (IOException damaged) {
      throw new UncheckedIOException(damaged);
    }
  }

  public static Map<String, Value> parseObject(String json) {
    try (JsonParser parser = JSON.createParser(json)) {
      Map<String, Value> cells = new LinkedHashMap<>();
      parser.nextToken();
      for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
        if (parser.nextToken() == JsonToken.START_ARRAY) {
          parser.skipChildren();
        } else {
          cells.put(name, read(parser));
        }
      }
      return cells;
    } catch (IOException damaged) {
      throw new UncheckedIOException(damaged);
    }
  }

  /** Quicker than {@link #parseObject}, for an object that this class has written. */
  public static void forEachCell(String json, BiConsumer<String, Value> visitor) {
    for (CellCursor cell = new CellCursor(json); cell.isAtACell(); cell.next()) {
      visitor.accept(cell.name(), cell.value());
    }
  }

  /** The names in an object, which is quicker than its values. */
  public static List<String> parseNames(String json) {
    List<String> names = new ArrayList<>();
    for (CellCursor cell = new CellCursor(json); cell.isAtACell(); cell.next()) {
      names.add(cell.name());
    }
    return names;
  }

  /** The names of the cells whose values differ between two objects, or that only one has. */
  public static List<String> differingNames(String one, String other) {
    CellCursor first = new CellCursor(one);
    CellCursor second = new CellCursor(other);
    List<String> differing = new ArrayList<>();
    // Most rows have the same cells in the same order.
    while (first.isAtACell() && second.isAtACell() && first.hasTheNameOf(second)) {
      if (!first.hasTheValueOf(second)) {
        differing.add(first.name());
      }
      first.next();
      second.next();
    }
    Map<String, String> unmatched = first.takeRest();
    second
        .takeRest()
        .forEach(
            (name, value) -> {
              if (!value.equals(unmatched.remove(name))) {
                differing.add(name);
              }
            });
    differing.addAll(unmatched.keySet());
    return differing;
  }

  private static void appendCell(StringBuilder json, String name, Value value) {
    if (!value.isEmpty()) {
      appendText(json.length() > 1 ? json.append(',') : json, name);
      append(json.append(':'), value);
    }
  }

  private static void append(StringBuilder json, Value value) {
    if (value instanceof Value.Text) {
      appendText(json, value.text());
    } else if (value instanceof Value.Decimal || value instanceof Value.Bool) {
      json.append(value.text());
    } else if (value instanceof Value.Date) {
      json.append("{\"date\":\"").append(value.text()).append("\"}");
    } else if (value instanceof Value.Timestamp) {
      json.append("{\"timestamp\":\"").append(value.text()).append("\"}");
    } else if (value instanceof Value.Document) {
      appendText(json.append("{\"json\":"), value.text()).append('}');
    } else if (value instanceof Value.StandIn standIn) {
      append(json, standIn.shown());
    } else {
      json.append("null");
    }
  }

  private static StringBuilder appendText(StringBuilder json, String text) {
    json.append('"');
    if (needsEscapes(text)) {
      JsonStringEncoder.getInstance().quoteAsString(text, json);
    } else {
      json.append(text);
    }
    return json.append('"');
  }

  private static boolean needsEscapes(String text) {
    for (int index = 0; index < text.length(); index++) {
      char next = text.charAt(index);
      if (next < ' ' || next == '"' || next == '\\') {
        return true;
      }
    }
    return false;
  }

  private static Value read(JsonParser parser) throws IOException {
    JsonToken token = parser.currentToken();
    if (token == JsonToken.START_OBJECT) {
      String type = parser.nextFieldName();
      String text = parser.nextTextValue();
      parser.nextToken();
      return switch (type) {
        case "date" -> new Value.Date(LocalDate.parse(text));
        case "json" -> new Value.Document(text);
        default -> new Value.Timestamp(Instant.parse(text));
      };
    }
    if (token.isNumeric()) {
      return Value.of(parser.getDecimalValue());
    }
    if (token.isBoolean()) {
      return Value.of(parser.getBooleanValue());
    }
    return token == JsonToken.VALUE_NULL ? Value.EMPTY : Value.of(parser.getText());
  }
}
