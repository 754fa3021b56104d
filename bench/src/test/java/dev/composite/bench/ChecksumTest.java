package dev.composite.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Contenders must end with the same table, and this is what tells. */
class ChecksumTest {
  @Test
  void theOrderOfTheRowsDoesNotCount() {
    assertThat(of("1,a", "2,b")).isEqualTo(of("2,b", "1,a"));
  }

  @Test
  void aDatabasesNumberEqualsItsTextAndNullAnEmptyCell() {
    assertThat(Checksum.hash(Stream.of(1L, null))).isEqualTo(Checksum.hash(Stream.of("1", "")));
  }

  @ParameterizedTest
  @ValueSource(strings = {"1,a", "1,a;2,c", "1,b;2,a", "1,a;2,b;2,b", "1a,;2,b"})
  void aRowThatIsMissingChangedOrRepeatedShows(String rows) {
    assertThat(of(rows.split(";", -1))).isNotEqualTo(of("1,a", "2,b"));
  }

  private static Checksum of(String... rows) {
    Checksum checksum = Checksum.EMPTY;
    for (String row : rows) {
      checksum = checksum.plus(Checksum.hash(Stream.of(row.split(",", -1))));
    }
    return checksum;
  }
}
