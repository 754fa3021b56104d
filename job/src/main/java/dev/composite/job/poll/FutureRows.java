package dev.composite.job.poll;

import dev.composite.config.plan.SourcePlan;
import dev.composite.config.table.ActivityCode;
import dev.composite.config.table.Finding;
import dev.composite.config.value.Value;
import dev.composite.job.record.ShapedRecord;
import dev.composite.operators.flow.SourceContent;
import dev.composite.spi.RecordSource;
import dev.composite.store.sources.KeptRecord;
import dev.composite.store.sources.KeptRecords;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The rows of one read whose {@code updatedAt} is in the future. The note on each is kept as a
 * record of its own, so it reaches the dataflow, and is cleared there, as any record is.
 */
final class FutureRows {
  /** The key fields of such a record. Its place is the row's key, and its fields are the time. */
  private static final String NOTES = "future";

  private final Set<String> noted = new HashSet<>();

  static boolean isNote(KeptRecord record) {
    return record.keyFields().equals(NOTES);
  }

  /** An alias that has since been given to files keeps its records, but not these. */
  static SourceContent contentOf(KeptRecord note, SourcePlan source) {
    String updatedAt = note.fields();
    if (updatedAt == null || !(source.origin() instanceof RecordSource)) {
      return SourceContent.NOTHING;
    }
    Finding finding =
        Finding.ofSource(ActivityCode.FUTURE_UPDATED_AT, source.alias(), note.place(), updatedAt);
    return SourceContent.noting(List.of(finding));
  }

  KeptRecord note(String rowKey, Value updatedAt) {
    String key = ShapedRecord.keyOfPlace(NOTES + " " + rowKey);
    noted.add(key);
    return new KeptRecord(NOTES, key, rowKey, updatedAt.text(), null, false);
  }

  /** Once the read is complete: what removes the notes that it has not repeated. */
  List<KeptRecord> clearings(KeptRecords records) {
    return records.keysUnder(NOTES).stream()
        .filter(key -> !noted.contains(key))
        .map(key -> KeptRecord.removal(NOTES, key))
        .toList();
  }
}
