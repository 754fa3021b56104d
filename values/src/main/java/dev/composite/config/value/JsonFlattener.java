package dev.composite.config.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Reads one JSON object as flat fields: nested ones get dotted names, and an array stays JSON text.
 */
public final class JsonFlattener {
  /** Our own limits are lower, and make one record bad; these only bound the parser's memory. */
  public static final JsonFactory JSON =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(100_000)
                  .maxNumberLength(Limits.RECORD_CHARACTERS)
                  .maxStringLength(Limits.RECORD_CHARACTERS)
                  .build())
          .build();

  public static final String NULL = "it is null, not a JSON object";
  public static final String TOO_LARGE =
      "it is past the limit of 16 MB or 16,384 fields for a record";

  private static final int LONG_DIGITS = 18;

  private final JsonParser parser;
  private final Map<String, Value> fields = new LinkedHashMap<>();
  private long characters;

  private JsonFlattener(JsonParser parser) {
    this.parser = parser;
  }

  /**
   * Reads the value that the parser is at, and leaves the parser at its last token. Throws a {@link
   * ValueException} for valid JSON that cannot be a record.
   */
  public static Map<String, Value> read(JsonParser parser) throws IOException {
    int outerDepth =
        parser.getParsingContext().getNestingDepth()
            - (parser.currentToken().isStructStart() ? 1 : 0);
    try {
      if (parser.currentToken() != JsonToken.START_OBJECT) {
        throw new ValueException(
            parser.currentToken() == JsonToken.VALUE_NULL ? NULL : "it is not a JSON object");
      }
      JsonFlattener flattener = new JsonFlattener(parser);
      flattener.readObject("", 1);
      return flattener.fields;
    } catch (ValueException refused) {
      while (parser.getParsingContext().getNestingDepth() > outerDepth) {
        parser.nextToken();
      }
      throw refused;
    }
  }

  /** The fields of an object's text, under a prefix; none if the text is no JSON object. */
  public static Map<String, Value> fieldsOf(String prefix, String text) {
    try (JsonParser parser = JSON.createParser(text)) {
      return parser.nextToken() == JsonToken.START_OBJECT
          ? new JsonFlattener(parser).readElement(prefix)
          : Map.of();
    } catch (IOException notJson) {
      return Map.of();
    }
  }

  /**
   * The fields of each element of an array's text, under a name. Throws a {@link ValueException}
   * for other text.
   */
  public static List<Map<String, Value>> elementsOf(String name, String text) {
    try (JsonParser parser = JSON.createParser(text)) {
      if (parser.nextToken() != JsonToken.START_ARRAY) {
        throw notAnArray(text);
      }
      List<Map<String, Value>> elements = new ArrayList<>();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        elements.add(new JsonFlattener(parser).readElement(name));
      }
      return elements;
    } catch (IOException notJson) {
      throw notAnArray(text);
    }
  }

  private static ValueException notAnArray(String text) {
    return new ValueException(Texts.quote(text) + " is not a JSON array");
  }

  private Map<String, Value> readElement(String name) throws IOException {
    if (parser.currentToken() == JsonToken.START_OBJECT) {
      readObject(name + ".", 1);
    } else if (parser.currentToken() != JsonToken.VALUE_NULL) {
      fields.put(name, readValue(1));
    }
    return fields;
  }

  private void readObject(String prefix, int depth) throws IOException {
    checkDepth(depth);
    while (parser.nextToken() == JsonToken.FIELD_NAME) {
      String name = prefix + wellFormed(parser.currentName());
      if (parser.nextToken() == JsonToken.START_OBJECT) {
        readObject(name + ".", depth + 1);
      } else {
        Value value = readValue(depth);
        fields.put(name.isEmpty() ? "column_" + (fields.size() + 1) : name, value);
        count(name.length() + (value instanceof Value.Text ? value.text().length() : 1));
      }
    }
  }

  private Value readValue(int depth) throws IOException {
    JsonToken token = parser.currentToken();
    if (token == JsonToken.START_ARRAY) {
      return readArray(depth);
    }
    if (token == JsonToken.VALUE_NUMBER_INT && parser.getTextLength() <= LONG_DIGITS) {
      return Value.of(parser.getLongValue());
    }
    if (token.isNumeric()) {
      return Value.of(Numbers.require(Value.of(parser.getText())));
    }
    if (token.isBoolean()) {
      return Value.of(parser.getBooleanValue());
    }
    return token == JsonToken.VALUE_NULL ? Value.EMPTY : Value.of(wellFormed(parser.getText()));
  }

  private Value readArray(int depth) throws IOException {
    int outer = parser.getParsingContext().getNestingDepth() - 1;
    StringWriter text = new StringWriter();
    try (JsonGenerator copy = JSON.createGenerator(text)) {
      for (JsonToken token = parser.currentToken(); ; token = parser.nextToken()) {
        int inner = parser.getParsingContext().getNestingDepth() - outer;
        checkDepth(depth + inner);
        if (token.isNumeric()) {
          copy.writeNumber(parser.getText());
        } else {
          copy.copyCurrentEvent(parser);
        }
        if (text.getBuffer().length() > Limits.RECORD_CHARACTERS) {
          throw new ValueException(TOO_LARGE);
        }
        if (inner == 0) {
          break;
        }
      }
    }
    return Value.of(wellFormed(text.toString()));
  }

  private void count(int more) {
    characters += more;
    if (characters > Limits.RECORD_CHARACTERS || fields.size() > Limits.RECORD_FIELDS) {
      throw new ValueException(TOO_LARGE);
    }
  }

  private static void checkDepth(int depth) {
    if (depth > Limits.JSON_DEPTH) {
      throw new ValueException("it is nested deeper than the limit of 100");
    }
  }

  /** An escape can make half a surrogate pair, which would not survive being stored as UTF-8. */
  private static String wellFormed(String text) {
    for (int index = 0; index < text.length(); index++) {
      if (Character.isSurrogate(text.charAt(index))) {
        return new String(text.getBytes(UTF_8), UTF_8);
      }
    }
    return text;
  }
}
