package dev.composite.connectors.formats;

import static java.util.Objects.requireNonNullElse;

import dev.composite.spi.ConnectorException;
import dev.composite.spi.SourceFile;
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
  static void read(SourceFile file, Layout layout, Consumer<String> assumptions, TextRead use)
      throws IOException {
    try (BufferedInputStream bytes = new BufferedInputStream(file.opener().open(), LOOK_AHEAD);
        BufferedReader text =
            new BufferedReader(
                new DecodedText(bytes, layout.encoding(), assumptions), LOOK_AHEAD)) {
      String start = peek(text);
      checkIsData(file.name(), start, layout);
      use.of(new TextFile(text, start));
    } catch (CharacterCodingException misfit) {
      throw notText(file.name(), layout);
    } catch (UncheckedIOException failure) {
      throw failure.getCause() instanceof CharacterCodingException
          ? notText(file.name(), layout)
          : failure;
    }
  }

  static ConnectorException notAWorkbook(String file) {
    return ConnectorException.misconfigured(
        file
            + " is not a workbook. Save it as .xlsx, or set `format` to what it is, without `sheet`"
            + " and `range`.");
  }

  private static void checkIsData(String file, String start, Layout layout) {
    if (start.isBlank() && start.length() < LOOK_AHEAD) {
      throw ConnectorException.misconfigured(
          file
              + " is empty, as a file is when its export has failed. A source without rows still"
              + " has its header, or [] in JSON.");
    }
    if (isBinary(start, layout)) {
      throw ConnectorException.misconfigured(
          file
              + " is not text, but binary data. Export it as CSV, JSON, .xlsx or Parquet. If it is"
              + " text, set `encoding`, as in `encoding: UTF-16LE`.");
    }
    if (WEB_PAGE.matcher(start).lookingAt()) {
      throw ConnectorException.misconfigured(
          file
              + " is a web page, such as a sign-in page, and not data. Check the link, and who may"
              + " open it.");
    }
    if (layout.options().sheet() != null || layout.options().range() != null) {
      throw notAWorkbook(file);
    }
  }

  /**
   * Exports have NULs in their cells, and pad cells with them. Binary data has other control
   * characters too, and UTF-16 that is read byte by byte has NULs all through its first line.
   */
  private static boolean isBinary(String start, Layout layout) {
    if (start.indexOf(0) < 0) {
      return false;
    }
    char delimiter = requireNonNullElse(layout.delimiter(), ',');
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

  private static ConnectorException notText(String file, Layout layout) {
    String problem =
        layout.encoding() == null
            ? "text in one encoding that can be told from it"
            : layout.encoding() + " text";
    return ConnectorException.misconfigured(
        "%s is not %s. Save it as UTF-8, or set `encoding`, as in `encoding: windows-1252`."
            .formatted(file, problem));
  }
}
