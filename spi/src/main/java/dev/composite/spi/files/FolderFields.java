package dev.composite.spi.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.composite.config.value.FieldNames;
import dev.composite.config.value.FieldType;
import dev.composite.config.value.Value;
import dev.composite.spi.ForwardingSink;
import dev.composite.spi.RawRecord;
import dev.composite.spi.RecordSink;
import dev.composite.spi.SourceFile;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Gives each record of a file the fields that Hive and Spark keep in its folders' names, as in
 * {@code year=2026/}. A field that the file has itself is left as it is.
 */
final class FolderFields extends ForwardingSink {
  private static final Pattern FOLDER = Pattern.compile("(?<![^/])([^/=]+)=([^/]*)(?=/)");
  private static final Pattern ESCAPES = Pattern.compile("(?:%\\p{XDigit}{2})++");
  private static final String NO_VALUE = "__HIVE_DEFAULT_PARTITION__";

  private record Widened(FieldNames own, FieldNames all, List<Value> added) {}

  private final Map<String, Value> fields;
  private @Nullable Widened last;

  private FolderFields(Map<String, Value> fields, RecordSink sink) {
    super(sink);
    this.fields = fields;
  }

  static RecordSink addingTo(RecordSink sink, SourceFile file) {
    Map<String, Value> fields = new LinkedHashMap<>();
    Matcher folder = FOLDER.matcher(file.path());
    while (folder.find()) {
      String value = folder.group(2);
      fields.put(
          unescape(folder.group(1)),
          value.equals(NO_VALUE) ? Value.EMPTY : Value.of(unescape(value)));
    }
    return fields.isEmpty() ? sink : new FolderFields(fields, sink);
  }

  @Override
  public void header(String source, FieldNames own, Map<String, FieldType> types) {
    super.header(source, widen(own).all(), types);
  }

  @Override
  public boolean record(RawRecord record) {
    if (record.problem() != null) {
      return super.record(record);
    }
    Widened widened = widen(record.fields());
    List<Value> values = new ArrayList<>(widened.all().names().size());
    for (int position = 0; position < record.fields().names().size(); position++) {
      values.add(record.valueAt(position));
    }
    values.addAll(widened.added());
    return super.record(new RawRecord(record.place(), widened.all(), values, null));
  }

  private Widened widen(FieldNames own) {
    if (last == null || !last.own().equals(own)) {
      List<String> lacked = fields.keySet().stream().filter(name -> !own.has(name)).toList();
      List<String> all = new ArrayList<>(own.names());
      all.addAll(lacked);
      last = new Widened(own, new FieldNames(all), lacked.stream().map(fields::get).toList());
    }
    return last;
  }

  /** Unlike in a URL, a plus is a plus, and a lone percent sign is itself. */
  private static String unescape(String text) {
    return ESCAPES
        .matcher(text)
        .replaceAll(bytes -> Matcher.quoteReplacement(URLDecoder.decode(bytes.group(), UTF_8)));
  }
}
