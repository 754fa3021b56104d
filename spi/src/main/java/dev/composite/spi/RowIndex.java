package dev.composite.spi;

import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Reads a target that keeps each row's version, and can be asked by key, as a database's table can.
 * Rows that no composite has written do not count.
 *
 * <p>The default methods page through {@link #liveAfter}. A large target should ask its server.
 */
public non-sealed interface RowIndex extends TargetReader {
  /** What it has of up to 1,000 keys. A removed row may be left out. */
  Map<String, RowVersion> lookUp(List<String> keys);

  /** The next rows after a key that are not removed, in an order in which "" comes first. */
  List<RowVersion> liveAfter(String key, int limit);

  /** The rows with the highest versions, highest first. */
  default List<RowVersion> newest(int limit) {
    return live()
        .sorted(Comparator.comparingLong(RowVersion::version).reversed())
        .limit(limit)
        .toList();
  }

  /**
   * Whether {@link RowWriter#load} may fill it. Count removed rows if they are in that one's way.
   */
  default boolean isEmpty() {
    return liveAfter("", 1).isEmpty();
  }

  default VersionChecksum checksum() {
    LongSummaryStatistics versions =
        live().mapToLong(row -> row.version() % VersionChecksum.MODULUS).summaryStatistics();
    return new VersionChecksum(versions.getCount(), versions.getSum());
  }

  /**
   * For each of some rows that it has, the columns whose values are not what writing the row would
   * leave there. A row without any is left out.
   */
  Map<String, List<String>> differing(List<TargetRow> rows);

  private Stream<RowVersion> live() {
    int limit = 1_000;
    return Stream.iterate(
            liveAfter("", limit),
            page -> !page.isEmpty(),
            page -> liveAfter(page.get(page.size() - 1).key(), limit))
        .flatMap(List::stream);
  }
}
