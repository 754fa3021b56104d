package dev.composite.spi;

import java.util.List;
import java.util.Map;

/**
 * Reads a target that keeps each row's version, and can be asked by key, as a database's table can.
 * Rows that no composite has written do not count.
 */
public non-sealed interface RowIndex extends TargetReader {
  /** What it has of up to 1,000 keys. A removed row may be left out. */
  Map<String, RowVersion> lookUp(List<String> keys);

  /** The next rows after a key that are not removed, in an order in which "" comes first. */
  List<RowVersion> liveAfter(String key, int limit);

  /** The rows with the highest versions, highest first. */
  List<RowVersion> newest(int limit);

  boolean isEmpty();

  VersionChecksum checksum();

  /**
   * For each of some rows that it has, the columns whose values are not what writing the row would
   * leave there. A row without any is left out.
   */
  Map<String, List<String>> differing(List<TargetRow> rows);
}
