package dev.composite.spi;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RowIndexTest {
  /** Its rows have the keys "0001" and up, and versions that far above the checksum's modulus. */
  private record NumberedRows(int count) implements RowIndex {
    @Override
    public List<RowVersion> liveAfter(String key, int limit) {
      return IntStream.rangeClosed(1, count)
          .mapToObj(
              row -> new RowVersion("%04d".formatted(row), VersionChecksum.MODULUS + row, false))
          .filter(row -> row.key().compareTo(key) > 0)
          .limit(limit)
          .toList();
    }

    @Override
    public Map<String, RowVersion> lookUp(List<String> keys) {
      throw new UnsupportedOperationException();
    }

    @Override
    public Map<String, List<String>> differing(List<TargetRow> rows) {
      throw new UnsupportedOperationException();
    }
  }

  @Test
  void theDefaultsReadEveryPage() {
    RowIndex index = new NumberedRows(2_001);

    assertThat(index.isEmpty()).isFalse();
    assertThat(index.newest(2)).extracting(RowVersion::key).containsExactly("2001", "2000");
    assertThat(index.checksum()).isEqualTo(new VersionChecksum(2_001, 2_001 * 2_002 / 2));
  }

  @Test
  void withoutRowsItIsEmpty() {
    RowIndex index = new NumberedRows(0);

    assertThat(index.isEmpty()).isTrue();
    assertThat(index.newest(2)).isEmpty();
    assertThat(index.checksum()).isEqualTo(new VersionChecksum(0, 0));
  }
}
