package dev.composite.connectors.file;

import java.io.IOException;

/**
 * Watches a sheet's XML for a cell that names a shared text which cannot exist. The library would
 * pad its table up to that number, whatever memory that takes.
 */
final class SharedTextNumbers {
  private static final int SHARED_TYPE = 't' << 24 | '=' << 16 | '"' << 8 | 's';
  private static final int VALUE_TAG_END = 'v' << 8 | '>';
  private static final int CELL_TAG_END = 'c' << 8 | '>';
  private static final int SELF_CLOSING = '/' << 8 | '>';

  private final long most;
  private int lastBytes;
  private boolean inSharedCell;

  /** The number that is being read, or -1. */
  private long number = -1;

  /** There are fewer texts than their part has bytes. */
  SharedTextNumbers(long sharedBytes) {
    most = sharedBytes;
  }

  void check(byte[] chunk, int count) throws IOException {
    for (int index = 0; index < count; index++) {
      int next = chunk[index] == '\'' ? '"' : chunk[index] & 0xFF;
      if (number >= 0) {
        number = next == '<' ? -1 : Character.isDigit(next) ? 10 * number + next - '0' : number;
        if (number > most) {
          throw new IOException("a cell names a text that is not there");
        }
      } else if (lastBytes == SHARED_TYPE && next == '"') {
        inSharedCell = true;
      }
      lastBytes = lastBytes << 8 | next;
      int lastTwo = lastBytes & 0xFFFF;
      if (inSharedCell
          && (lastTwo == VALUE_TAG_END || lastTwo == SELF_CLOSING || lastTwo == CELL_TAG_END)) {
        number = lastTwo == VALUE_TAG_END ? 0 : -1;
        inSharedCell = false;
      }
    }
  }
}
