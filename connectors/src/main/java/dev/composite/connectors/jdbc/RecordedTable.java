package dev.composite.connectors.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.composite.config.value.FieldNames;
import dev.composite.config.value.FieldType;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueJson;
import dev.composite.connectors.record.RawRecord;
import dev.composite.connectors.record.RecordSink;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A table's records as lines of JSON, for a snapshot: its names, their types, and then each row or
 * the reason why it is bad.
 */
public final class RecordedTable implements RecordSink {
  private static final String BAD = "!";

  private final RecordSink sink;
  private final Writer lines;

  /** It passes all on to the sink. */
  public RecordedTable(RecordSink sink, Writer lines) {
    this.sink = sink;
    this.lines = lines;
  }

  public static void replay(
      InputStream recorded, TableRecords table, String location, RecordSink sink)
      throws IOException {
    BufferedReader lines = new BufferedReader(new InputStreamReader(recorded, UTF_8));
    FieldNames fields =
        new FieldNames(ValueJson.parseArray(lines.readLine()).stream().map(Value::text).toList());
    Map<String, FieldType> types = new HashMap<>();
    ValueJson.parseObject(lines.readLine())
        .forEach((field, type) -> types.put(field, FieldType.valueOf(type.text())));
    sink.header(location, fields, types);
    long number = 0;
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      number++;
      List<Value> values = ValueJson.parseArray(line.substring(line.indexOf('[')));
      sink.record(
          line.startsWith(BAD)
              ? RawRecord.bad(values.get(0)::text, values.get(1).text())
              : table.toRecord(fields, values, number));
    }
  }

  @Override
  public void header(String source, FieldNames fields, Map<String, FieldType> types) {
    Map<String, Value> names = new TreeMap<>();
    types.forEach((field, type) -> names.put(field, Value.of(type.name())));
    write(ValueJson.array(fields.names().stream().map(Value::of).toList()));
    write(ValueJson.object(names));
    sink.header(source, fields, types);
  }

  @Override
  public boolean record(RawRecord record) {
    String problem = record.problem();
    write(
        problem == null
            ? ValueJson.array(record.values())
            : BAD + ValueJson.array(List.of(Value.of(record.place().get()), Value.of(problem))));
    return sink.record(record);
  }

  private void write(String line) {
    try {
      lines.append(line).append('\n');
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
