package dev.composite.connectors.formats;

import static java.util.Objects.requireNonNullElse;

import dev.composite.spi.ConnectorException;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** A file's text, whose start can be looked at before it is read. */
record TextFile(BufferedReader text, String start) {
  private static final char BYTE_ORDER_MARK = '\uFEFF';
  private static final int LOOK_AHEAD = 1 << 16;
  private static final Pattern WEB_PAGE =
      Pattern.compile("(?i)\\s*<(!doctype html|html|head|\\?xml)[\\s>]");
  private static final Pattern CONTROL = Pattern.compile("[\\x01-\\x08\\x0E-\\x1F]");
  private static final Pattern WIDE_LINE = Pattern.compile("\\x00?([^\\x00]\\x00){3}");

  interface TextRead {
    void of(TextFile file) throws IOException;
  }

  /** Refuses a file that is not data in text. */
  static void read(InputFile file, Consumer<String> assumptions, TextRead use) throws IOException {
    try (BufferedInputStream bytes =
            new BufferedInputStream(file.source().opener().open(), LOOK_AHEAD);
        BufferedReader text =
            new BufferedReader(new DecodedText(bytes, file.encoding(), assumptions), LOOK_AHEAD)) {
      String start = peek(text);
      checkIsData(start, file);
      use.of(new TextFile(text, start));
    } catch (CharacterCodingException misfit) {
      throw notText(file);
    } catch (UncheckedIOException failure) {
      throw failure.getCause() instanceof CharacterCodingException ? notText(file) : failure;
    }
  }

  static ConnectorException notAWorkbook(InputFile file) {
    return file.refusal(
        "is not a workbook. Save it as .xlsx, or set `format` to what it is, without `sheet`"
            + " and `range`.");
  }

  private static void checkIsData(String start, InputFile file) {
    if (start.isBlank() && start.length() < LOOK_AHEAD) {
      throw file.refusal(
          "is empty, as a file is when its export has failed. A source without rows still"
              + " has its header, or [] in JSON.");
    }
    if (isBinary(start, file)) {
      throw file.refusal(
          "is not text, but binary data. Export it as CSV, JSON, .xlsx or Parquet. If it is"
              + " text, set `encoding`, as in `encoding: UTF-16LE`.");
    }
    if (WEB_PAGE.matcher(start).lookingAt()) {
      throw file.refusal(
          "is a web page, such as a sign-in page, and not data. Check the link, and who may"
              + " open it.");
    }
    if (file.options().sheet() != null || file.options().range() != null) {
      throw notAWorkbook(file);
    }
  }

  /**
   * Exports have NULs in their cells, and pad cells with them. Binary data has other control
   * characters too, and UTF-16 that is read byte by byte has NULs all through its first line.
   */
  private static boolean isBinary(String start, InputFile file) {
    if (start.indexOf(0) < 0) {
      return false;
    }
    char delimiter = requireNonNullElse(file.delimiter(), ',');
    long controls = CONTROL.matcher(start.replace(delimiter, ',')).results().count();
    return controls > Math.max(1, start.length() / 50)
        || start.trim().isEmpty()
        || WIDE_LINE.matcher(start).lookingAt();
  }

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

  private static ConnectorException notText(InputFile file) {
    String problem =
        file.encoding() == null
            ? "text in one encoding that can be told from it"
            : file.encoding() + " text";
    return file.refusal(
        "is not %s. Save it as UTF-8, or set `encoding`, as in `encoding: windows-1252`."
            .formatted(problem));
  }
}
