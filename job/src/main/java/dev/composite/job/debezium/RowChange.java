package dev.composite.job.debezium;

import dev.composite.spi.RawRecord;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What one event does.
 *
 * @param before serves only to find the key that a row had
 * @param after of a create or an update; a bad record for an event that cannot be applied
 */
public record RowChange(BeforeImage before, @Nullable RawRecord after, Op kind) {
  static final RowChange IGNORED = new RowChange(BeforeImage.NONE, null, Op.IGNORED);
  static final RowChange TOMBSTONE = new RowChange(BeforeImage.NONE, null, Op.TOMBSTONE);
  static final RowChange TRUNCATE = new RowChange(BeforeImage.NONE, null, Op.TRUNCATE);

  private static final String KEY_ADVICE =
      "; set `key` to the table's primary key, or give the table REPLICA IDENTITY FULL";

  /** Why a delete that has no key cannot be applied. */
  public static final String DELETE_WITHOUT_KEY =
      "it deletes a row, but its `before` lacks the key" + KEY_ADVICE;

  /** Why the row that an event deletes, or gives another key, cannot be found. */
  public static final String KEY_IN_DOUBT =
      "its `before` has no value, 0 or the column's default for the key, and matches no row with"
          + " that key, so the row that it deletes or replaces stays"
          + KEY_ADVICE;

  public enum Op {
    /** A row is inserted, or read in a snapshot. */
    CREATE,
    UPDATE,
    DELETE,
    TOMBSTONE,
    TRUNCATE,
    IGNORED
  }

  static RowChange bad(Supplier<String> place, String problem) {
    return new RowChange(BeforeImage.NONE, RawRecord.bad(place, problem), Op.CREATE);
  }
}
