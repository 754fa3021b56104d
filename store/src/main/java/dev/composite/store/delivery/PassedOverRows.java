package dev.composite.store.delivery;

import dev.composite.store.log.KeyRange;
import dev.composite.store.rows.StoredRow;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The live rows that a reading of removals has passed over. They are asked for next, so they are
 * kept unless there are too many.
 */
final class PassedOverRows {
  private static final int MOST_BYTES = 32 << 20;
  private static final int OVERHEAD_BYTES = 200;

  private final long after;
  private final List<StoredRow> rows = new ArrayList<>();
  private long bytes;

  PassedOverRows(long after) {
    this.after = after;
  }

  /** Returns whether it is live. */
  boolean keepIfLive(StoredRow row) {
    if (row.isRemoved()) {
      return false;
    }
    bytes += OVERHEAD_BYTES + row.key().length() + row.cells().length();
    if (bytes <= MOST_BYTES) {
      rows.add(row);
    } else {
      rows.clear();
    }
    return true;
  }

  boolean areAllAfter(long version) {
    return version == after && bytes <= MOST_BYTES;
  }

  Stream<StoredRow> within(KeyRange keys) {
    return keys.narrow(rows.stream(), StoredRow::key);
  }
}
