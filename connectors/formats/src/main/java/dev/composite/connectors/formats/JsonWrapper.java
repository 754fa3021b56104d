package dev.composite.connectors.formats;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.composite.config.value.JsonFlattener;
import dev.composite.config.value.Limits;
import dev.composite.config.value.Texts;
import dev.composite.spi.ConnectorException;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds the array of records in a JSON file that is one object around them, as a service's reply
 * is. One record with a list of its own looks the same, so the fields in use decide; without any,
 * the names do.
 */
final class JsonWrapper {
  private static final int RECORDS_SEEN = 100;
  private static final Pattern OF_RECORDS =
      Pattern.compile("(?i)(.*\\.)?(data|results?|records|rows|value)");
  private static final Pattern BESIDE_RECORDS =
      Pattern.compile("(?i)schema\\..*|(.*\\.)?_?(errors|warnings|messages|details|links)");
  private static final Pattern OF_A_REPLY =
      Pattern.compile(
          "(?i)[@_$].*|.*(page|paging|pagination|cursor).*|(.*[._]|row|item|record|result)?count|(meta|links|next|prev|has|total|request|schema).*"
              + "|object|kind|url|limit|offset|size|done|ok|success|status|version|errors?|warnings");

  /** An array that is empty or holds objects, and how many fields in use its objects have. */
  private record RecordArray(String path, boolean isEmpty, long used) {
    boolean isNamedForRecords() {
      return OF_RECORDS.matcher(path).matches();
    }
  }

  private final InputFile file;
  private final Consumer<String> assumptions;
  private final List<RecordArray> candidates = new ArrayList<>();
  private final List<String> otherFields = new ArrayList<>();

  JsonWrapper(InputFile file, Consumer<String> assumptions) {
    this.file = file;
    this.assumptions = assumptions;
  }

  /** The array's dotted path, or null if the text is no wrapper. */
  @Nullable String find(Reader text, boolean namedAsLines) throws IOException {
    if (!survey(text) || candidates.isEmpty()) {
      return null;
    }
    if (candidates.stream().anyMatch(RecordArray::isNamedForRecords)) {
      candidates.removeIf(other -> other.isEmpty() && !other.isNamedForRecords());
    }
    List<String> paths = candidates.stream().map(RecordArray::path).toList();
    if (!wraps(paths, namedAsLines)) {
      if (file.reading().expectedFields().isEmpty() && !namedAsLines) {
        assumptions.accept("one record (unless `records` names an array in it)");
      }
      return null;
    }
    if (paths.size() > 1) {
      throw ConnectorException.misconfigured(
          "The records of %s could be in `%s` or in `%s`. Set `records` to one of them."
              .formatted(file.name(), Texts.excerpt(paths.get(0)), Texts.excerpt(paths.get(1))));
    }
    assumptions.accept(
        AsWritten.WRAPPERS.unless("the records in `" + Texts.excerpt(paths.get(0)) + "`"));
    return paths.get(0);
  }

  private boolean wraps(List<String> paths, boolean namedAsLines) {
    if (file.expectedAmong(paths.stream()) > 0) {
      return false;
    }
    long usedOutside =
        file.expectedAmong(otherFields.stream().map(name -> name.replaceFirst("^payload\\.", "")));
    if (candidates.stream().anyMatch(array -> array.used() > usedOutside)) {
      return true;
    }
    boolean isReply = otherFields.stream().allMatch(OF_A_REPLY.asMatchPredicate());
    if (usedOutside > 0) {
      // A reply may share a name, such as `status`, with its records.
      boolean lacksSome = usedOutside < file.reading().expectedFields().size();
      return isReply
          && candidates.stream()
              .anyMatch(
                  array ->
                      (array.isEmpty() || array.used() == usedOutside)
                          && (lacksSome || array.isNamedForRecords()));
    }
    boolean fits =
        file.reading().expectedFields().isEmpty()
            ? !namedAsLines
            : candidates.stream().allMatch(RecordArray::isEmpty);
    return fits
        && (isReply
            || (candidates.stream().anyMatch(RecordArray::isNamedForRecords)
                && !otherFields.contains("id")));
  }

  /**
   * Returns whether the text is one object. What is wrong with it is left for its reader to say.
   */
  private boolean survey(Reader text) throws IOException {
    try (JsonParser parser = JsonFlattener.JSON.createParser(text)) {
      return parser.nextToken() == JsonToken.START_OBJECT
          && surveyObject(parser, "")
          && parser.nextToken() == null;
    } catch (JsonProcessingException broken) {
      return false;
    }
  }

  /** Returns false past a limit. */
  private boolean surveyObject(JsonParser parser, String prefix) throws IOException {
    while (parser.nextToken() == JsonToken.FIELD_NAME) {
      String name = prefix + parser.currentName();
      JsonToken value = parser.nextToken();
      if (name.length() > Limits.MESSAGE_CHARACTERS
          || otherFields.size() + candidates.size() > Limits.RECORD_FIELDS
          || (value == JsonToken.START_OBJECT && !surveyObject(parser, name + "."))) {
        return false;
      }
      if (value == JsonToken.START_ARRAY && !BESIDE_RECORDS.matcher(name).matches()) {
        surveyArray(parser, name);
      } else if (value != JsonToken.START_OBJECT) {
        otherFields.add(name);
        parser.skipChildren();
      }
    }
    return true;
  }

  private void surveyArray(JsonParser parser, String path) throws IOException {
    JsonObjects objects = new JsonObjects();
    long elements = 0;
    long records = 0;
    long used = 0;
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      if (elements++ < RECORDS_SEEN && parser.hasToken(JsonToken.START_OBJECT)) {
        records++;
        List<String> names = objects.read(parser, () -> path).fields().names();
        used = Math.max(used, file.expectedAmong(names.stream()));
      } else {
        parser.skipChildren();
      }
    }
    if (elements == 0 || records > 0) {
      candidates.add(new RecordArray(path, elements == 0, used));
    } else {
      otherFields.add(path);
    }
  }
}
