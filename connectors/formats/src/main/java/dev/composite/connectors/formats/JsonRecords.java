package dev.composite.connectors.formats;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.composite.config.value.JsonFlattener;
import dev.composite.spi.RawRecord;
import dev.composite.spi.RecordSink;
import dev.composite.spi.connect.ConnectRows;
import java.io.IOException;
import java.io.Reader;
import org.jspecify.annotations.Nullable;

/**
 * Reads JSON objects: one a line, in an array, or pretty-printed one after another. Only a line end
 * says where a broken record stops, so in the other forms broken JSON makes the file unreadable.
 */
final class JsonRecords {
  private final InputFile file;
  private final RecordSink sink;
  private final JsonObjects objects = new JsonObjects();
  private final ConnectRows connectRows;
  private final boolean namedAsLines;
  private final boolean opensWrappers;
  private final boolean opensConnectRows;

  /** Of the latest reply. A file may have all pages, one after another. */
  private Envelope envelope;

  /** Of the array that holds the records, if one does. */
  private @Nullable String recordsPath;

  private boolean hadConnectRows;
  private boolean reportsFailure;
  private long count;
  private boolean stopped;

  /** The first record, for as long as it may be all that the file has. */
  private @Nullable RawRecord only;

  private interface Walk {
    void through(JsonParser parser) throws IOException;
  }

  JsonRecords(InputFile file, RecordSink sink) {
    this.file = file;
    this.sink = sink;
    envelope = new Envelope(file);
    connectRows = new ConnectRows(file.reading().zone());
    opensWrappers = !file.reading().debezium() && !file.takesAsWritten(AsWritten.WRAPPERS);
    opensConnectRows =
        opensWrappers
            && file.reading().expectedFields().stream().noneMatch(ConnectRows::isInWrapper);
    String name = file.reading().debezium() ? file.source().extension() : file.format();
    namedAsLines = name.equals("jsonl") || name.equals("ndjson");
    recordsPath = file.options().records();
  }

  void read() throws IOException {
    TextFile.read(file, sink::assume, this::read);
  }

  private void read(TextFile content) throws IOException {
    if (recordsPath == null && opensWrappers && content.start().stripLeading().startsWith("{")) {
      // Whether an object only wraps records is known at its end, so it is read ahead.
      JsonWrapper wrapper = new JsonWrapper(file, sink::assume);
      TextFile.read(
          file, known -> {}, ahead -> recordsPath = wrapper.find(ahead.text(), namedAsLines));
    }
    if (recordsPath == null) {
      readBare(content.text(), content.start());
    } else {
      readAt(content.text(), recordsPath);
    }
    if (only != null) {
      sink.record(only);
    }
  }

  private void readBare(Reader text, String start) throws IOException {
    String firstLine = start.strip().lines().findFirst().orElse("").strip();
    boolean isArray =
        firstLine.startsWith("[") && (!namedAsLines || firstLine.matches("\\[\\s*(\\{.*|]|)"));
    if (isArray) {
      parse(text, this::readOnlyArray);
    } else if (!namedAsLines && (firstLine.equals("{") || firstObjectSpansLines(start))) {
      parse(text, this::readValues);
    } else {
      readLines(new BoundedLines(text));
    }
    if (only != null) {
      ErrorReplies.refuse(only, file, isArray);
      if (!isArray && !namedAsLines && opensWrappers) {
        envelope.refuseAPage(only);
      }
    }
  }

  /** Reads the array at a dotted path, in each of the file's objects. */
  private void readAt(Reader text, String path) throws IOException {
    String mend = "as an error reply would not. Export it again, or mend `records`.";
    parse(
        text,
        parser -> {
          while (!stopped && parser.nextToken() != null) {
            envelope = new Envelope(file);
            if (!readWithin(parser, "", path)) {
              throw file.refusal("has no array `" + path + "`, " + mend);
            }
          }
        });
    if (count == 0 && reportsFailure) {
      throw ErrorReplies.unreadable(file);
    }
    if (!stopped) {
      envelope.refuseAPage(count);
    }
  }

  private boolean readWithin(JsonParser parser, String prefix, String path) throws IOException {
    if (parser.currentToken() != JsonToken.START_OBJECT) {
      parser.skipChildren();
      return false;
    }
    boolean found = false;
    while (!stopped && parser.nextToken() == JsonToken.FIELD_NAME) {
      String own = parser.currentName();
      String name = prefix + own;
      if (parser.nextToken() == JsonToken.START_ARRAY && name.equals(path)) {
        found = true;
        readValues(parser);
      } else if (path.startsWith(name + ".")) {
        found |= readWithin(parser, name + ".", path);
      } else {
        reportsFailure |= envelope.readTellsOfFailure(prefix, own, parser);
      }
    }
    return found;
  }

  private void readLines(BoundedLines lines) throws IOException {
    long number = 0;
    for (String line = lines.next(); line != null && !stopped; line = lines.next()) {
      long lineNumber = ++number;
      if (!line.isBlank()) {
        emit(objects.parse(line, () -> file.name() + " line " + lineNumber));
      }
    }
  }

  private void readOnlyArray(JsonParser parser) throws IOException {
    parser.nextToken();
    readValues(parser);
    if (!stopped && parser.nextToken() != null) {
      int line = parser.currentLocation().getLineNr();
      throw file.refusal("goes on after its array ends, on line " + line + ". Keep one array.");
    }
  }

  /** Up to the end of the array or of the text. */
  private void readValues(JsonParser parser) throws IOException {
    while (!stopped && parser.nextToken() != null && !parser.hasToken(JsonToken.END_ARRAY)) {
      long number = count + 1;
      emit(objects.read(parser, () -> file.name() + " record " + number));
    }
  }

  private void emit(RawRecord written) {
    RawRecord record = opensConnectRows ? connectRows.open(written) : written;
    if (!hadConnectRows && !record.equals(written)) {
      hadConnectRows = true;
      sink.assume(AsWritten.WRAPPERS.unless("Kafka Connect's `payload`"));
    }
    if (++count == 1) {
      only = record;
      return;
    }
    stopped = (only != null && !sink.record(only)) || !sink.record(record);
    only = null;
  }

  private void parse(Reader text, Walk walk) throws IOException {
    try (JsonParser parser = JsonFlattener.JSON.createParser(text)) {
      walk.through(parser);
    } catch (JsonProcessingException broken) {
      String line =
          broken.getLocation() == null ? "" : " at line " + broken.getLocation().getLineNr();
      throw file.refusal(
          "cannot be read%s: %s. Mend it, or export it again if it was cut short."
              .formatted(line, JsonObjects.describe(broken)));
    }
  }

  private static boolean firstObjectSpansLines(String start) throws IOException {
    try (JsonParser parser = JsonFlattener.JSON.createParser(start.strip())) {
      parser.nextToken();
      return parser.skipChildren().currentLocation().getLineNr() > 1;
    } catch (JsonProcessingException brokenOrLong) {
      return false;
    }
  }
}
