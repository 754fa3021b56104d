package dev.composite.connectors.formats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.mozilla.universalchardet.UniversalDetector;

/**
 * A file's bytes as text. Unless the encoding is declared or wide, its choice waits for the first
 * byte that is not ASCII. Bytes that do not fit then fail the read.
 */
final class DecodedText extends Reader {
  private static final int LOOK_AHEAD = 1 << 16;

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

  private final BufferedInputStream bytes;
  private final Consumer<String> assumptions;
  private final byte[] chunk = new byte[1 << 14];
  private @Nullable Reader decoded;

  DecodedText(BufferedInputStream bytes, @Nullable String declared, Consumer<String> assumptions)
      throws IOException {
    this.bytes = bytes;
    this.assumptions = assumptions;
    decoded =
        declared == null
            ? unmarkedUtf16(peek(bytes, 2)).map(this::assuming).orElse(null)
            : strictly(Charset.forName(declared));
  }

  static byte[] peek(BufferedInputStream bytes, int count) throws IOException {
    bytes.mark(count);
    byte[] start = bytes.readNBytes(count);
    bytes.reset();
    return start;
  }

  @Override
  public int read(char[] target, int offset, int length) throws IOException {
    if (decoded != null) {
      return decoded.read(target, offset, length);
    }
    bytes.mark(chunk.length);
    int count = bytes.read(chunk, 0, Math.min(length, chunk.length));
    for (int index = 0; index < count; index++) {
      if (chunk[index] < 0) {
        bytes.reset();
        decoded = assuming(detect(peek(bytes, LOOK_AHEAD)));
        return decoded.read(target, offset, length);
      }
      target[offset + index] = (char) chunk[index];
    }
    return count;
  }

  @Override
  public void close() throws IOException {
    bytes.close();
  }

  private Reader assuming(Charset charset) {
    if (!charset.equals(UTF_8)) {
      assumptions.accept(charset.name().replaceFirst("^(x-)?w", "W").replaceFirst("[LB]E$", ""));
    }
    return strictly(charset);
  }

  private Reader strictly(Charset charset) {
    return new InputStreamReader(bytes, charset.newDecoder());
  }

  private static Charset detect(byte[] sample) throws IOException {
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
  private static Optional<Charset> unmarkedUtf16(byte[] start) {
    return start.length > 1 && (start[0] == 0) != (start[1] == 0)
        ? Optional.of(start[0] == 0 ? UTF_16BE : UTF_16LE)
        : Optional.empty();
  }
}
