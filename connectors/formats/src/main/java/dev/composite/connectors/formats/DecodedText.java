package dev.composite.connectors.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A file's bytes as text. Unless the encoding is declared or wide, its choice waits for the first
 * byte that is not ASCII. Bytes that do not fit then fail the read.
 */
final class DecodedText extends Reader {
  private static final int LOOK_AHEAD = 1 << 16;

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
            ? Encodings.unmarkedUtf16(peek(bytes, 2)).map(this::assuming).orElse(null)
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
        decoded = assuming(Encodings.of(peek(bytes, LOOK_AHEAD)));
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
}
