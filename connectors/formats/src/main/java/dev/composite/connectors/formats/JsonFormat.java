package dev.composite.connectors.formats;

import dev.composite.config.definition.Options;
import dev.composite.config.plan.Origin;
import dev.composite.config.value.Texts;
import dev.composite.spi.Format;
import dev.composite.spi.RawRecord;
import dev.composite.spi.RecordSink;
import dev.composite.spi.SourceFile;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** JSON objects, in a file or one a message. The runtime opens those that are Debezium's events. */
final class JsonFormat implements Format {
  /** After any byte order mark, in an encoding of one, two or four bytes a character. */
  private static final Pattern START =
      Pattern.compile("[\\s\\x00\\xBB\\xBF\\xEF\\xFE\\xFF]*+[{\\[]");

  @Override
  public List<String> names() {
    return List.of("json", "jsonl", "debezium");
  }

  @Override
  public List<String> extensions() {
    return List.of("json", "jsonl", "ndjson");
  }

  @Override
  public Optional<Class<? extends Options>> options() {
    return Optional.of(LayoutOptions.class);
  }

  @Override
  public Likeness likeness(byte[] start) {
    return START.matcher(new String(start, StandardCharsets.ISO_8859_1)).lookingAt()
        ? Likeness.LIKELY
        : Likeness.NONE;
  }

  @Override
  public void read(SourceFile source, Origin.Reading reading, RecordSink sink) throws IOException {
    new JsonRecords(new InputFile(source, reading), sink).read();
  }

  @Override
  public Optional<MessageParser> messages(Origin.Reading reading) {
    JsonObjects objects = new JsonObjects();
    String binary =
        "it is not UTF-8 text; for Avro, set `format: avro` and give the connection a `registry`";
    return Optional.of(
        (message, place) -> {
          String text = Texts.ofUtf8(message).orElse("\0");
          return text.startsWith("\0") ? RawRecord.bad(place, binary) : objects.parse(text, place);
        });
  }
}
