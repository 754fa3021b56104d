package dev.composite.connectors.debezium;

import dev.composite.connectors.record.RawRecord;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What one event does. With neither image, it does nothing.
 *
 * @param before serves only to find the key that a row had
 * @param after null for a delete; a bad record for an event that cannot be applied
 */
public record RowChange(@Nullable RawRecord before, @Nullable RawRecord after, Kind kind) {
  static final RowChange IGNORED = new RowChange(null, null, Kind.IGNORED);
  static final RowChange TOMBSTONE = new RowChange(null, null, Kind.TOMBSTONE);

  /** Why a delete that has no key cannot be applied. */
  public static final String DELETE_WITHOUT_KEY =
      "it deletes a row, but its `before` lacks the key; set `key` to the table's primary key, or"
          + " give the table REPLICA IDENTITY FULL";

  public enum Kind {
    UPSERT,
    DELETE,
    TOMBSTONE,
    IGNORED
  }

  static RowChange bad(Supplier<String> place, String problem) {
    return new RowChange(null, RawRecord.bad(place, problem), Kind.UPSERT);
  }
}
