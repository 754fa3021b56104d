package dev.composite.job.deliver;

import dev.composite.store.rows.StoredRow;
import java.util.ArrayList;
import java.util.List;

/** Joins pages into larger ones, for a target to which a commit costs far more than a row. */
final class GatheredPages {
  private static final int MOST_ROWS = 10_000;
  private static final int MOST_CHARACTERS = 2 << 20;

  private List<StoredRow> rows = new ArrayList<>();
  private long characters;

  /** Returns all that has been gathered if that is enough, and otherwise nothing. */
  List<StoredRow> add(List<StoredRow> page) {
    rows.addAll(page);
    characters += page.stream().mapToLong(row -> row.cells().length()).sum();
    return rows.size() >= MOST_ROWS || characters >= MOST_CHARACTERS ? takeRest() : List.of();
  }

  List<StoredRow> takeRest() {
    List<StoredRow> taken = rows;
    rows = new ArrayList<>();
    characters = 0;
    return taken;
  }
}
