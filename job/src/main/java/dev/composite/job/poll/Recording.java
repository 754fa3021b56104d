package dev.composite.job.poll;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.composite.config.value.FieldNames;
import dev.composite.config.value.FieldType;
import dev.composite.config.value.Json;
import dev.composite.config.value.Schema;
import dev.composite.job.record.KeptFields;
import dev.composite.spi.RawRecord;
import dev.composite.spi.RecordSink;
import dev.composite.spi.SourceFile;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.List;
import java.util.Map;

/**
 * Passes a read on to a sink, and writes it down for a snapshot. Each call is two lines of JSON:
 * its kind with its place or its text, and then its fields.
 */
record Recording(RecordSink sink, Writer lines) implements RecordSink {
  private enum SinkCall {
    HEADER,
    ASSUMPTION,
    RECORD,
    BAD_RECORD
  }

  /** Makes the calls again, ends with one more assumption, and returns the sink. */
  static RecordSink replay(SourceFile recorded, String assumption, RecordSink sink)
      throws IOException {
    BufferedReader lines =
        new BufferedReader(new InputStreamReader(recorded.opener().open(), UTF_8));
    KeptFields kept = new KeptFields();
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      String[] call = Json.read(line, String[].class);
      String fields = lines.readLine();
      switch (SinkCall.valueOf(call[0])) {
        case HEADER -> {
          Schema header = Json.read(fields, Schema.class);
          sink.header(call[1], new FieldNames(header.names()), header.types());
        }
        case ASSUMPTION -> sink.assume(call[1]);
        case RECORD -> sink.record(kept.read(fields, () -> call[1]));
        case BAD_RECORD ->
            sink.record(RawRecord.bad(() -> call[1], Json.read(fields, String.class)));
      }
    }
    sink.assume(assumption);
    return sink;
  }

  @Override
  public void header(String source, FieldNames fields, Map<String, FieldType> types) {
    write(SinkCall.HEADER, source, Json.write(new Schema(fields.names(), types, List.of())));
    sink.header(source, fields, types);
  }

  @Override
  public void assume(String assumption) {
    write(SinkCall.ASSUMPTION, assumption, "");
    sink.assume(assumption);
  }

  @Override
  public boolean record(RawRecord record) {
    if (record.problem() == null) {
      write(SinkCall.RECORD, record.place().get(), KeptFields.write(record));
    } else {
      write(SinkCall.BAD_RECORD, record.place().get(), Json.write(record.problem()));
    }
    return sink.record(record);
  }

  private void write(SinkCall call, String text, String fields) {
    try {
      lines.append(Json.write(List.of(call, text))).append('\n').append(fields).append('\n');
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
