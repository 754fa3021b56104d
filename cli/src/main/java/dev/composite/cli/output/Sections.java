package dev.composite.cli.output;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.text.WordUtils;

/** Lays out text for people. */
final class Sections {
  private static final int SENTENCE_WIDTH = 92;

  private Sections() {}

  /** Adds nothing if there is no content. */
  static void add(List<String> lines, String heading, Stream<String> content) {
    List<String> indented = content.map(line -> "  " + line).toList();
    if (!indented.isEmpty()) {
      lines.add("");
      lines.add(heading);
      lines.addAll(indented);
    }
  }

  static Stream<String> wrap(String sentence) {
    return WordUtils.wrap(Terminal.printable(sentence), SENTENCE_WIDTH, "\n", false).lines();
  }

  static String time(Instant time) {
    return time.truncatedTo(ChronoUnit.SECONDS).toString();
  }
}
