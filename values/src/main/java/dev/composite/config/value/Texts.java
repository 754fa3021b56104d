package dev.composite.config.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.text.Normalizer;
import java.util.Locale;
import java.util.Optional;

/** How text is trimmed, folded, ordered and quoted, whatever the machine's locale. */
public final class Texts {
  private static final int EXCERPT_CODE_POINTS = 60;

  private Texts() {}

  /** Drops outer white space, no-break and zero-width spaces included. */
  public static String trim(String text) {
    int start = 0;
    int end = text.length();
    while (start < end && isSpace(text.charAt(start))) {
      start++;
    }
    while (end > start && isSpace(text.charAt(end - 1))) {
      end--;
    }
    return end - start == text.length() ? text : text.substring(start, end);
  }

  /** The form in which keys and field names are compared: NFC, trimmed and in lower case. */
  public static String fold(String text) {
    boolean hasCapitals = false;
    for (int index = 0; index < text.length(); index++) {
      char next = text.charAt(index);
      if (next >= 0x80) {
        return trim(Normalizer.normalize(text, Normalizer.Form.NFC)).toLowerCase(Locale.ROOT);
      }
      hasCapitals |= next >= 'A' && next <= 'Z';
    }
    return hasCapitals ? trim(text).toLowerCase(Locale.ROOT) : trim(text);
  }

  /** As UTF-8 sorts. Java's own order has surrogates ahead of some characters that they follow. */
  public static int compareByCodePoint(String left, String right) {
    if (!hasSurrogatePair(left) && !hasSurrogatePair(right)) {
      return Integer.signum(left.compareTo(right));
    }
    int common = Math.min(left.length(), right.length());
    for (int index = 0; index < common; index++) {
      char ofLeft = left.charAt(index);
      char ofRight = right.charAt(index);
      if (ofLeft != ofRight) {
        int bySurrogate =
            Boolean.compare(Character.isSurrogate(ofLeft), Character.isSurrogate(ofRight));
        return bySurrogate != 0 ? bySurrogate : Integer.signum(ofLeft - ofRight);
      }
    }
    return Integer.compare(left.length(), right.length());
  }

  /** Java counts the code points of a Latin-1 text without reading it. */
  private static boolean hasSurrogatePair(String text) {
    return text.codePointCount(0, text.length()) < text.length();
  }

  /** The start of a text, short enough for a message. */
  public static String excerpt(String text) {
    return excerpt(text, EXCERPT_CODE_POINTS);
  }

  public static String excerpt(String text, int codePoints) {
    if (text.length() <= codePoints || text.codePointCount(0, text.length()) <= codePoints) {
      return text;
    }
    return text.substring(0, text.offsetByCodePoints(0, codePoints - 1)) + "…";
  }

  public static String quote(String text) {
    return '"' + excerpt(text) + '"';
  }

  /** "1 row", "2,000 rows". */
  public static String count(long count, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
  }

  private static boolean isSpace(char character) {
    if (character > ' ' && character < 0x7F) {
      return false;
    }
    boolean zeroWidth =
        (character >= 0x200B && character <= 0x200D) || character == 0x2060 || character == 0xFEFF;
    return zeroWidth || Character.isWhitespace(character) || Character.isSpaceChar(character);
  }

  /** Empty if the bytes are not UTF-8. */
  public static Optional<String> ofUtf8(byte[] bytes) {
    String lenient = new String(bytes, UTF_8);
    if (lenient.indexOf('\uFFFD') < 0) {
      return Optional.of(lenient);
    }
    try {
      return Optional.of(UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString());
    } catch (CharacterCodingException binary) {
      return Optional.empty();
    }
  }

  /** Whether a location has a scheme, and so is no plain path. */
  public static boolean isUri(String location) {
    return location.matches("(?s)[a-zA-Z][a-zA-Z0-9+.-]+:/.*");
  }

  /** A text as YAML, in quotes unless it needs none. */
  public static String yamlScalar(String text) {
    return text.matches("(?!(?i:null)$)[\\p{L}_/.][\\p{L}\\p{N}_/.-]*")
        ? text
        : ValueJson.quoted(text);
  }
}
