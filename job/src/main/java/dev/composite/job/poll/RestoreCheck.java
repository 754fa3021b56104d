package dev.composite.job.poll;

import dev.composite.config.value.FieldNames;
import dev.composite.config.value.FieldType;
import dev.composite.job.record.KeptFields;
import dev.composite.job.record.RecordShaper;
import dev.composite.spi.Ancestry;
import dev.composite.spi.RawRecord;
import dev.composite.spi.RecordSink;
import dev.composite.spi.RecordSource;
import dev.composite.store.sources.KeptRecord;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Compares all of a source with the rows that are kept of it, to tell whether the rows that it no
 * longer has were deleted, or whether it is another database or was restored. It changes nothing.
 */
final class RestoreCheck implements RecordSink {
  private static final int PAGE_ROWS = 500;

  private final KeptSource kept;
  private final RecordShaper shaper;
  private final RecordSource.Cursor cursor;
  private final RowTimes times;
  private final CursorState saved;
  private final boolean hasMoved;
  private final Map<String, RawRecord> page = new HashMap<>();
  private boolean hasRows;
  private boolean hasAKeptRowAsItWas;
  private boolean hasARowThatWentBack;
  private boolean hasAPastThatWasNeverRead;
  private boolean hasANewerRow;
  private long sharedRows;

  /** The latest time of a row that is no newer than the kept one. A backup is at least that new. */
  private @Nullable BigDecimal lastShared;

  /** It reads on from the first row. A connection has moved if it was changed since the save. */
  RestoreCheck(
      RowTimes times, KeptSource kept, RecordShaper shaper, CursorState saved, boolean hasMoved)
      throws IOException {
    this.kept = kept;
    this.shaper = shaper;
    this.saved = saved;
    this.hasMoved = hasMoved;
    this.times = times;
    cursor = times.cursor();
    cursor.readOn(this);
    comparePage();
  }

  /** A table that is being restored is empty for a while, and then tells nothing yet. */
  boolean foundRows() {
    return hasRows;
  }

  boolean foundAnotherDatabase() {
    Ancestry now = cursor.ancestry();
    if (!hasMoved) {
      // A table that a loader makes anew for each batch is in the same database, and moves on.
      return wasSetBack()
          && !now.continues(saved.ancestry())
          && lastShared == null
          && hasAPastThatWasNeverRead
          && !hasANewerRow;
    }
    return now.hasOtherDatabaseThan(saved.ancestry())
        || (!now.continues(saved.ancestry())
            && !hasAKeptRowAsItWas
            && (hasARowThatWentBack || hasAPastThatWasNeverRead));
  }

  /** Whether some rows may have other values than were kept, though their time has not risen. */
  boolean foundARowThatWentBack() {
    return hasARowThatWentBack;
  }

  /**
   * After a restore, what removes every kept row that its backup may lack; otherwise nothing. A
   * backup has most of the rows up to its time, and a batch that repeats an old row does not.
   */
  List<KeptRecord> removalsAfterARestore() {
    BigDecimal backup = lastShared;
    if (backup == null || !(hasARowThatWentBack || wasSetBack())) {
      return List.of();
    }
    List<KeptRecord> removals = new ArrayList<>();
    AtomicLong olderRows = new AtomicLong();
    kept.records()
        .readAfter(
            0,
            record -> {
              BigDecimal time = rowOf(record).flatMap(times::of).orElse(null);
              if (time != null && time.compareTo(backup) < 0) {
                olderRows.incrementAndGet();
              } else if (time != null) {
                removals.add(KeptRecord.removal(record.keyFields(), record.key()));
              }
            });
    boolean isABackup =
        cursor.ancestry().isBehind(saved.ancestry()) || 2 * sharedRows > olderRows.get();
    return isABackup ? removals : List.of();
  }

  @Override
  public void header(String source, FieldNames fields, Map<String, FieldType> types) {
    shaper.seeHeader(source, fields, types);
  }

  @Override
  public boolean record(RawRecord row) {
    hasRows = true;
    shaper.keyOf(row).ifPresent(key -> page.put(key, row));
    if (page.size() >= PAGE_ROWS) {
      comparePage();
    }
    return true;
  }

  /** Each host may have made its own copy of a table, so that counts only under one address. */
  private boolean wasSetBack() {
    return hasMoved
        ? cursor.ancestry().isBehind(saved.ancestry())
        : cursor.ancestry().breaksWith(saved.ancestry());
  }

  private void comparePage() {
    Map<String, KeptRecord> records = kept.records().find(kept.keyRecipe(), page.keySet());
    page.forEach((key, row) -> compare(row, records.get(key)));
    page.clear();
  }

  private void compare(RawRecord row, @Nullable KeptRecord record) {
    hasAKeptRowAsItWas =
        hasAKeptRowAsItWas || (record != null && KeptFields.write(row).equals(record.fields()));
    BigDecimal time = times.of(row).orElse(null);
    if (time == null) {
      return;
    }
    LatestRow latest = saved.landmark();
    hasANewerRow |= latest != null && time.compareTo(times.of(latest)) > 0;
    if (record == null) {
      hasAPastThatWasNeverRead |= latest == null ? hasMoved : time.compareTo(times.of(latest)) < 0;
      return;
    }
    int order = rowOf(record).flatMap(times::of).map(time::compareTo).orElse(1);
    hasARowThatWentBack |= order < 0;
    if (order <= 0) {
      sharedRows++;
      lastShared = lastShared == null ? time : lastShared.max(time);
    }
  }

  private Optional<RawRecord> rowOf(KeptRecord record) {
    return FutureRows.isNote(record) ? Optional.empty() : kept.restore(record);
  }
}
