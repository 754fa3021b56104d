package dev.composite.store.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.store.log.KeyRange;
import dev.composite.store.rows.StoredRow;
import org.junit.jupiter.api.Test;

class PassedOverRowsTest {
  private final PassedOverRows rows = new PassedOverRows(7);

  @Test
  void liveRowsAreKeptForTheSameVersion() {
    assertThat(rows.keepIfLive(row("a", "{}"))).isTrue();
    assertThat(rows.keepIfLive(StoredRow.ghost("b", 8))).isFalse();
    rows.keepIfLive(row("c", "{}"));

    assertThat(rows.areAllAfter(7)).isTrue();
    assertThat(rows.areAllAfter(0)).isFalse();
    assertThat(rows.within(KeyRange.startingAfter("a"))).map(StoredRow::key).containsExactly("c");
  }

  @Test
  void tooManyAreForgotten() {
    String cells = "x".repeat(1 << 20);
    for (int row = 0; row < 32; row++) {
      rows.keepIfLive(row("k" + row, cells));
    }

    assertThat(rows.areAllAfter(7)).isFalse();
    assertThat(rows.within(KeyRange.ALL)).isEmpty();
  }

  private static StoredRow row(String key, String cells) {
    return new StoredRow(key, cells, 8, "[]", null);
  }
}
