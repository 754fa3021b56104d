package dev.composite.connectors.file;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.composite.config.definition.SourceDefinition.Format;
import dev.composite.config.plan.FileOrigin;
import dev.composite.connectors.record.RecordSink;
import dev.composite.connectors.record.UnreadableSourceException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.util.Locale;

/** Reads one file's records, in whichever format it has. */
public final class FileRecords {
  private static final char BYTE_ORDER_MARK = '\uFEFF';
  private static final int LOOK_AHEAD = 1 << 16;

  private FileRecords() {}

  /** Throws {@link UnreadableSourceException} if the file cannot be read to its end. */
  public static void read(SourceFile file, FileOrigin origin, RecordSink sink) {
    CharsetDecoder strict = Charset.forName(origin.encoding()).newDecoder();
    try (InputStream bytes = file.opener().open();
        BufferedReader text =
            new BufferedReader(new InputStreamReader(bytes, strict), LOOK_AHEAD)) {
      String start = peek(text);
      if (start.isBlank() && start.length() < LOOK_AHEAD) {
        throw new UnreadableSourceException(
            file.name()
                + " is empty, as a file is when its export has failed. A source without rows still"
                + " has its header, or [] in JSON.");
      }
      if (start.indexOf(0) >= 0) {
        throw notText(file, origin);
      }
      Format format = origin.format() != null ? origin.format() : formatOf(file.name(), start);
      if (format == Format.JSON || format == Format.JSONL || format == Format.DEBEZIUM) {
        boolean asLines =
            format == Format.JSONL
                || (format == Format.DEBEZIUM && formatOf(file.name(), start) == Format.JSONL);
        new JsonRecords(file.name(), sink).read(text, start, asLines);
      } else {
        char delimiter = requireNonNullElse(origin.delimiter(), format == Format.TSV ? '\t' : ',');
        new DelimitedRecords(file.name(), origin, sink).read(text, delimiter);
      }
    } catch (UncheckedIOException failure) {
      throw unreadable(file, origin, requireNonNull(failure.getCause()));
    } catch (IOException failure) {
      throw unreadable(file, origin, failure);
    }
  }

  /** Skips a byte order mark, and returns the start of the text without consuming it. */
  private static String peek(BufferedReader text) throws IOException {
    text.mark(1);
    if (text.read() != BYTE_ORDER_MARK) {
      text.reset();
    }
    text.mark(LOOK_AHEAD + 1);
    CharBuffer start = CharBuffer.allocate(LOOK_AHEAD);
    while (start.hasRemaining() && text.read(start) >= 0) {}
    text.reset();
    return start.flip().toString();
  }

  private static Format formatOf(String name, String start) {
    String content = start.stripLeading();
    return switch (name.substring(name.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT)) {
      case "csv" -> Format.CSV;
      case "tsv", "tab" -> Format.TSV;
      case "json" -> Format.JSON;
      case "jsonl", "ndjson" -> Format.JSONL;
      default -> content.startsWith("{") || content.startsWith("[") ? Format.JSON : Format.CSV;
    };
  }

  private static UnreadableSourceException unreadable(
      SourceFile file, FileOrigin origin, IOException failure) {
    return failure instanceof CharacterCodingException
        ? notText(file, origin)
        : SourceFile.unreadable(file.name(), failure);
  }

  private static UnreadableSourceException notText(SourceFile file, FileOrigin origin) {
    return new UnreadableSourceException(
        file.name()
            + " is not "
            + origin.encoding()
            + " text. Save it as UTF-8, or set `encoding`, as in `encoding: windows-1252` or"
            + " `encoding: UTF-16`.");
  }
}
