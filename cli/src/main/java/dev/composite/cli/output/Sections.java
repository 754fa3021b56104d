package dev.composite.cli.output;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.text.WordUtils;

/** Text for people: some first lines, and then sections under their headings. */
final class Sections {
  private static final int SENTENCE_WIDTH = 92;

  final List<String> lines = new ArrayList<>();

  /** Adds nothing if there is no content. */
  void add(String heading, Stream<String> content) {
    List<String> indented = content.map(line -> "  " + line).toList();
    if (!indented.isEmpty()) {
      lines.addAll(List.of("", heading));
      lines.addAll(indented);
    }
  }

  /** Each is wrapped. */
  void addSentences(String heading, Stream<String> sentences) {
    add(heading, sentences.flatMap(Sections::wrap));
  }

  static Stream<String> wrap(String sentence) {
    return WordUtils.wrap(Terminal.printable(sentence), SENTENCE_WIDTH, "\n", false).lines();
  }

  static String time(Instant time) {
    return time.truncatedTo(ChronoUnit.SECONDS).toString();
  }
}
