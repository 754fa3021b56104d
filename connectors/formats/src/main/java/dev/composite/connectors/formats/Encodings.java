package dev.composite.connectors.formats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.util.stream.Collectors.joining;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.mozilla.universalchardet.UniversalDetector;

/** Which encoding a text has, if its source declares none. */
final class Encodings {
  private static final Charset WESTERN = Charset.forName("windows-1252");

  /** What Windows writes under the names that the detector gives. */
  private static final Map<String, String> AS_SAVED =
      Map.of(
          "US-ASCII", "windows-1252",
          "ISO-8859-7", "windows-1253",
          "SHIFT_JIS", "windows-31j",
          "EUC-KR", "x-windows-949",
          "BIG5", "x-windows-950");

  /** The detector's models are of words, and it takes an amount such as £10 for Chinese. */
  private static final Pattern WORD = Pattern.compile("[@-\\xFF]{2,}");

  private Encodings() {}

  static Charset of(byte[] sample) throws IOException {
    String words =
        WORD.matcher(new String(sample, ISO_8859_1))
            .results()
            .map(MatchResult::group)
            .collect(joining(" ", "", "  "));
    String name =
        UniversalDetector.detectCharset(new ByteArrayInputStream(words.getBytes(ISO_8859_1)));
    return name == null ? WESTERN : Charset.forName(AS_SAVED.getOrDefault(name, name));
  }

  /** Without a byte order mark, UTF-16 shows in the zero half of its first character. */
  static Optional<Charset> unmarkedUtf16(byte[] start) {
    return start.length > 1 && (start[0] == 0) != (start[1] == 0)
        ? Optional.of(start[0] == 0 ? UTF_16BE : UTF_16LE)
        : Optional.empty();
  }
}
