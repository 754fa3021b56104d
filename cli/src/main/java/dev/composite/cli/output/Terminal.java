package dev.composite.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.composite.config.value.Json;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.FilterWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintStream;
import java.io.Writer;
import java.nio.CharBuffer;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.io.function.Uncheck;

/**
 * Standard output, for data, and standard error, for everything else. Text from users and sources
 * never reaches a screen with its control characters.
 */
public final class Terminal {
  /** Control characters, and those that reorder the text around them. */
  private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\u202A-\\u202E\\u2066-\\u2069]");

  private static final Pattern CONTROL_BUT_LAYOUT =
      Pattern.compile("[" + CONTROL.pattern() + "&&[^\\n\\t]]");
  private static final Pattern LAYOUT = Pattern.compile("\\r\\n|[\\t\\n\\r]");

  private final Writer data;
  private final PrintStream messages;
  private final boolean showsProgress;
  private boolean hasPrinted;

  public Terminal(
      OutputStream data, boolean dataIsAScreen, OutputStream messages, boolean messagesAreAScreen) {
    Writer encoded = new OutputStreamWriter(data, UTF_8);
    this.data = new BufferedWriter(dataIsAScreen ? new ScreenWriter(encoded) : encoded, 1 << 16);
    this.messages = new PrintStream(messages, true, UTF_8);
    this.showsProgress = messagesAreAScreen;
  }

  /** Java cannot tell which stream is a terminal, so the launcher says. */
  public static Terminal ofProcess() {
    return new Terminal(
        new FileOutputStream(FileDescriptor.out), Boolean.getBoolean("composite.stdout.terminal"),
        new FileOutputStream(FileDescriptor.err), Boolean.getBoolean("composite.stderr.terminal"));
  }

  /**
   * Whether a failure only means that the reader of our output, such as {@code head}, has had
   * enough.
   */
  public static boolean isClosedPipe(Throwable failure) {
    return String.valueOf(failure.getMessage()).contains("Broken pipe");
  }

  /** Text as one line, safe to show. */
  static String printable(String text) {
    return CONTROL.matcher(LAYOUT.matcher(text).replaceAll(" ")).replaceAll("");
  }

  /** Prints a line of data for people. */
  public void print(String line) {
    write(printable(line).stripTrailing());
  }

  /** An empty line, unless nothing has been printed yet. */
  public void startParagraph() {
    if (hasPrinted) {
      write("");
    }
  }

  public void printJson(Object reply) {
    write(Json.write(reply));
  }

  /** Prints a line of progress, or a failure. */
  public void say(String message) {
    messages.println(printable(message));
  }

  /** For exports, which keep every character unless they go to a screen. */
  public Writer data() {
    return data;
  }

  public void flush() {
    Uncheck.run(data::flush);
  }

  Optional<PrintStream> screen() {
    return showsProgress ? Optional.of(messages) : Optional.empty();
  }

  private void write(String line) {
    hasPrinted = true;
    Uncheck.run(() -> data.append(line).append('\n'));
  }

  private static final class ScreenWriter extends FilterWriter {
    ScreenWriter(Writer screen) {
      super(screen);
    }

    /** The one method that a {@link BufferedWriter} calls. */
    @Override
    public void write(char[] text, int offset, int length) throws IOException {
      out.write(CONTROL_BUT_LAYOUT.matcher(CharBuffer.wrap(text, offset, length)).replaceAll(""));
    }
  }
}
