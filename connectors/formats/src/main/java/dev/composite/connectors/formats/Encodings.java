package dev.composite.connectors.formats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.ibm.icu.text.CharsetDetector;
import dev.composite.config.value.Texts;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Asks ICU for a text's encoding, unless it reads well as UTF-8 or Windows-1252. ICU's models are
 * of prose: they take a list of Spanish names for Czech, and let English columns outvote a Russian
 * one.
 */
final class Encodings {
  private static final Charset WESTERN = Charset.forName("windows-1252");

  /** What Windows writes under the names that ICU gives. */
  private static final Map<String, String> AS_SAVED =
      Map.of(
          "ISO-8859-1", "windows-1252",
          "ISO-8859-7", "windows-1253",
          "ISO-8859-9", "windows-1254",
          "ISO-8859-8-I", "windows-1255",
          "Shift_JIS", "windows-31j",
          "EUC-KR", "x-windows-949",
          "Big5", "x-windows-950");

  /** ICU's confidence in any encoding that the bytes merely allow. */
  private static final int NO_EVIDENCE = 10;

  /** A byte order mark, or two NULs in the first line. */
  private static final Pattern MAY_BE_WIDE =
      Pattern.compile("\\xFF\\xFE|\\xFE\\xFF|([^\\x00\\r\\n]*+[\\r\\n]?\\x00){2}");

  private static final Pattern WORD = Pattern.compile("[@-\\xFF]+");

  /**
   * What other alphabets look like as Windows-1252: {@code Ìîñêâà}, {@code Bia³ystok}, {@code
   * Jiøí}.
   */
  private static final Pattern GARBLED =
      Pattern.compile(
          "\\P{ASCII}{3}|[ƒˆ‰\\uFFFD]|\\p{L}[£¥¤¦§¨¯±¹¼¾¿]|\\p{L}{2}³|³\\p{L}|[£¯]\\p{L}{2}|[ìù]\\p{L}|ø[áí]|[ŠšŽžŸ]");

  /** These may be Icelandic or French, and may be garbled Turkish or Polish. */
  private static final Pattern DOUBTFUL = Pattern.compile("[ÐðÝýÞþŒœ]");

  private Encodings() {}

  /** UTF-16 or UTF-32, if a text starts as one of them. */
  static Optional<Charset> wide(byte[] start) {
    return MAY_BE_WIDE.matcher(new String(start, ISO_8859_1)).lookingAt()
        ? likeliest(start, charset -> charset.name().matches("UTF-(16|32).*"))
        : Optional.empty();
  }

  /** Text that is half UTF-8 is damaged UTF-8, and must fail as that. */
  static Charset narrow(byte[] sample) throws CharacterCodingException {
    List<String> words =
        WORD.matcher(new String(sample, ISO_8859_1))
            .results()
            .map(MatchResult::group)
            .filter(word -> word.chars().anyMatch(next -> next >= 0x80))
            .distinct()
            .toList();
    if (2 * words.stream().filter(Encodings::isUtf8).count() >= words.size()) {
      return UTF_8;
    }
    long garbled = countAsWestern(words, GARBLED);
    long unusual = garbled + countAsWestern(words, DOUBTFUL);
    if (unusual < Math.min(2, words.size()) || 4 * unusual < words.size()) {
      return WESTERN;
    }
    boolean mayBeWestern = garbled < 2 || 4 * garbled < words.size();
    return likeliest(
            (" " + String.join(" ", words) + " ").getBytes(ISO_8859_1),
            charset -> (mayBeWestern || !charset.equals(WESTERN)) && fits(charset, sample))
        .or(() -> Optional.of(WESTERN).filter(charset -> mayBeWestern))
        .orElseThrow(CharacterCodingException::new);
  }

  private static long countAsWestern(List<String> words, Pattern sign) {
    return words.stream()
        .map(bytes -> new String(bytes.getBytes(ISO_8859_1), WESTERN))
        .filter(sign.asPredicate())
        .count();
  }

  private static Optional<Charset> likeliest(byte[] evidence, Predicate<Charset> isPossible) {
    return Arrays.stream(new CharsetDetector().setText(evidence).detectAll())
        .filter(match -> match.getConfidence() > NO_EVIDENCE)
        .map(match -> Charset.forName(AS_SAVED.getOrDefault(match.getName(), match.getName())))
        .filter(isPossible)
        .findFirst();
  }

  private static boolean isUtf8(String bytes) {
    return Texts.ofUtf8(bytes.getBytes(ISO_8859_1)).isPresent();
  }

  private static boolean fits(Charset charset, byte[] sample) {
    CharBuffer text = CharBuffer.allocate(sample.length);
    return !charset.newDecoder().decode(ByteBuffer.wrap(sample), text, false).isError();
  }
}
