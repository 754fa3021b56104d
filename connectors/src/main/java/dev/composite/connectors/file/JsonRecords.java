package dev.composite.connectors.file;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.composite.connectors.record.RecordSink;
import dev.composite.connectors.record.UnreadableSourceException;
import java.io.IOException;
import java.io.Reader;

/**
 * Reads JSON objects: one a line, in an array, or pretty-printed one after another. Only a line end
 * says where a broken record stops, so in the other forms broken JSON makes the file unreadable.
 */
final class JsonRecords {
  private final String file;
  private final RecordSink sink;
  private final JsonObjects objects = new JsonObjects();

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
      if (!line.isBlank()
          && !sink.record(objects.parse(line, () -> file + " line " + lineNumber))) {
        return;
      }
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
        if (!sink.record(objects.read(parser, () -> file + " record " + number))) {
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
              + JsonObjects.describe(broken)
              + ". Mend it, or export it again if it was cut short.");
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
}
