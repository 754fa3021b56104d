package dev.composite.connectors.formats;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import dev.composite.config.value.FieldNames;
import dev.composite.config.value.JsonFlattener;
import dev.composite.config.value.Limits;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueException;
import dev.composite.spi.RawRecord;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Reads JSON objects as records, one at a time. What cannot be read is a bad record. */
public final class JsonObjects {
  private FieldNames lastFields = FieldNames.NONE;

  public RawRecord parse(String text, Supplier<String> place) {
    if (text.length() > Limits.RECORD_CHARACTERS) {
      return RawRecord.bad(place, JsonFlattener.TOO_LARGE);
    }
    try (JsonParser parser = JsonFlattener.JSON.createParser(text)) {
      if (parser.nextToken() == null) {
        return RawRecord.bad(place, "it is blank");
      }
      RawRecord record = read(parser, place);
      return parser.nextToken() == null
          ? record
          : RawRecord.bad(place, "it has more than one JSON value; put each on its own line");
    } catch (JsonProcessingException broken) {
      return RawRecord.bad(place, describe(broken));
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
  }

  /** Reads the value that the parser is at. */
  RawRecord read(JsonParser parser, Supplier<String> place) throws IOException {
    try {
      Map<String, Value> fields = JsonFlattener.read(parser);
      lastFields = lastFields.reusedFor(fields.keySet());
      return new RawRecord(place, lastFields, List.copyOf(fields.values()), null);
    } catch (ValueException refused) {
      return RawRecord.bad(place, refused.reason());
    }
  }

  static String describe(JsonProcessingException broken) {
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
