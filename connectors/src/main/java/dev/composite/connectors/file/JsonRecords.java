package dev.composite.connectors.file;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import dev.composite.config.value.FieldNames;
import dev.composite.config.value.Limits;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueException;
import dev.composite.connectors.record.RawRecord;
import dev.composite.connectors.record.UnreadableSourceException;
import java.io.IOException;
import java.io.Reader;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Reads JSON objects: one a line, in an array, or pretty-printed one after another. Only a line end
 * says where a broken record stops, so in the other forms broken JSON makes the file unreadable.
 */
final class JsonRecords {
  private final String file;
  private final RecordSink sink;
  private FieldNames lastFields = new FieldNames(List.of());

  JsonRecords(String file, RecordSink sink) {
    this.file = file;
    this.sink = sink;
  }

  void read(Reader text, String start, boolean namedAsLines) throws IOException {
    String firstLine = start.strip().lines().findFirst().orElse("").strip();
    boolean isArray =
        firstLine.startsWith("[") && (!namedAsLines || firstLine.matches("\\[\\s*(\\{.*|]|)"));
    if (isArray || (!namedAsLines && firstObjectSpansLines(start))) {
      readDocument(text, isArray);
    } else {
      readLines(new BoundedLines(text));
    }
  }

  private void readLines(BoundedLines lines) throws IOException {
    long number = 0;
    for (String line = lines.next(); line != null; line = lines.next()) {
      long lineNumber = ++number;
      if (!line.isBlank() && !sink.record(parseLine(line, () -> file + " line " + lineNumber))) {
        return;
      }
    }
  }

  private RawRecord parseLine(String line, Supplier<String> place) throws IOException {
    if (line.length() > Limits.RECORD_CHARACTERS) {
      return RawRecord.bad(place, JsonFlattener.TOO_LARGE);
    }
    try (JsonParser parser = JsonFlattener.JSON.createParser(line)) {
      parser.nextToken();
      RawRecord record = toRecord(parser, place);
      return parser.nextToken() == null
          ? record
          : RawRecord.bad(place, "it has more than one JSON value; put each on its own line");
    } catch (JsonProcessingException broken) {
      return RawRecord.bad(place, describe(broken));
    }
  }

  private void readDocument(Reader text, boolean isArray) throws IOException {
    try (JsonParser parser = JsonFlattener.JSON.createParser(text)) {
      if (isArray) {
        parser.nextToken();
      }
      long count = 0;
      for (JsonToken token = parser.nextToken();
          token != null && token != JsonToken.END_ARRAY;
          token = parser.nextToken()) {
        long number = ++count;
        if (!sink.record(toRecord(parser, () -> file + " record " + number))) {
          return;
        }
      }
      if (parser.nextToken() != null) {
        throw new UnreadableSourceException(
            file
                + " goes on after its array ends, on line "
                + parser.currentLocation().getLineNr()
                + ". Keep one array.");
      }
    } catch (JsonProcessingException broken) {
      String line =
          broken.getLocation() == null ? "" : " at line " + broken.getLocation().getLineNr();
      throw new UnreadableSourceException(
          file
              + " cannot be read"
              + line
              + ": "
              + describe(broken)
              + ". Mend it, or export it again if it was cut short.");
    }
  }

  private RawRecord toRecord(JsonParser parser, Supplier<String> place) throws IOException {
    try {
      Map<String, Value> fields = JsonFlattener.read(parser);
      List<String> names = List.copyOf(fields.keySet());
      if (!names.equals(lastFields.names())) {
        lastFields = new FieldNames(names);
      }
      return new RawRecord(place, lastFields, List.copyOf(fields.values()), null);
    } catch (ValueException refused) {
      return RawRecord.bad(place, refused.reason());
    }
  }

  private static boolean firstObjectSpansLines(String start) throws IOException {
    if (start.strip().lines().findFirst().orElse("").strip().equals("{")) {
      return true;
    }
    try (JsonParser parser = JsonFlattener.JSON.createParser(start.strip())) {
      parser.nextToken();
      return parser.skipChildren().currentLocation().getLineNr() > 1;
    } catch (JsonProcessingException brokenOrLong) {
      return false;
    }
  }

  private static String describe(JsonProcessingException broken) {
    if (broken instanceof StreamConstraintsException) {
      return "it is past the limit of 16 MB for a record, or nested deeper than the limit of 100";
    }
    String column =
        broken.getLocation() == null ? "" : " at character " + broken.getLocation().getColumnNr();
    return broken instanceof JsonEOFException
        ? "the JSON stops before it is complete"
        : "the JSON is broken" + column;
  }
}
