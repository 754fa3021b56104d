package dev.composite.spi.files;

import java.io.IOException;
import java.io.InputStream;

/**
 * Where a text ends, and with what.
 *
 * @param last its last byte but for zeros, which fill up the characters of UTF-16
 */
public record FileEnd(long length, int last) {
  public static final FileEnd NOT_TEXT = new FileEnd(0, '\n');

  static FileEnd of(InputStream text) throws IOException {
    byte[] chunk = new byte[1 << 16];
    long length = 0;
    int last = 0;
    for (int count = text.read(chunk); count >= 0; count = text.read(chunk)) {
      length += count;
      for (int index = Math.max(0, count - 2); index < count; index++) {
        last = chunk[index] == 0 ? last : chunk[index];
      }
    }
    return new FileEnd(length, last);
  }

  public boolean endsALine() {
    return last == '\n' || last == '\r';
  }

  /** JSON that is complete often ends with its bracket. */
  public boolean mayCutAValue() {
    return !endsALine() && last != ']' && last != '}';
  }
}
