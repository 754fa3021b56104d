package dev.composite.store;

import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/** Writes rows by statements of many values. */
record SqliteRowUpserts(Handle commit, NewVersion version) implements RowUpserts {
  @Override
  public void write(List<UpsertedRow> rows) {
    String sql = "INSERT INTO " + TABLE_AND_COLUMNS + " VALUES <rows> " + version.onConflict();
    try (Inserts inserts = new Inserts(commit, sql)) {
      for (UpsertedRow row : rows) {
        inserts.add(
            version.tableId(),
            row.key(),
            LongTexts.deflate(row.row().cells()),
            row.row().winnerSources(),
            row.row().allSources(),
            row.contributingSources(),
            version.number(),
            row.isRemoved() ? version.at().toEpochMilli() : null);
      }
    }
  }

  @Override
  public Optional<Segments> segments() {
    return Optional.empty();
  }
}
