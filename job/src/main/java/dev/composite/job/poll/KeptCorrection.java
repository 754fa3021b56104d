package dev.composite.job.poll;

import dev.composite.config.value.Json;
import dev.composite.config.value.Value;
import dev.composite.job.fetch.Spool;
import dev.composite.job.record.RecordShaper;
import dev.composite.spi.RawRecord;
import dev.composite.store.sources.KeptRecord;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Corrects values in the rows that an earlier release has kept of a database. To read the table
 * again would miss the rows that it has deleted since.
 */
record KeptCorrection(
    KeptSource kept, RecordShaper shaper, Map<String, Function<String, Value>> corrections) {
  private static final int PAGE_ROWS = 5_000;

  /** The rows wait on disk, since the store is not written while it is being read. */
  void apply(Path scratch) throws IOException {
    if (corrections.isEmpty()) {
      return;
    }
    try (Spool changes = new Spool(scratch)) {
      Consumer<KeptRecord> setAside = row -> changes.add(page -> page.writeText(Json.write(row)));
      kept.records().readAfter(0, record -> changesTo(record).forEach(setAside));
      List<KeptRecord> page = new ArrayList<>();
      for (long left = changes.size(); left > 0; left--) {
        page.add(Json.read(changes.take().readText(), KeptRecord.class));
        if (left == 1 || page.size() == PAGE_ROWS) {
          kept.records().write(writer -> writer.addRows(page, Long.MAX_VALUE));
          page.clear();
        }
      }
    }
  }

  private List<KeptRecord> changesTo(KeptRecord record) {
    if (record.fields() == null || !record.keyFields().equals(kept.keyRecipe())) {
      return List.of();
    }
    RawRecord old = kept.restore(record).orElseThrow();
    List<Value> values = new ArrayList<>();
    for (Value value : old.values()) {
      Function<String, Value> correction = corrections.get(old.fields().names().get(values.size()));
      values.add(
          correction != null && value instanceof Value.Text
              ? correction.apply(value.text())
              : value);
    }
    if (values.equals(old.values())) {
      return List.of();
    }
    RawRecord row = new RawRecord(old.place(), old.fields(), values, null);
    String key = shaper.keyOf(row).orElse(record.key());
    KeptRecord corrected = kept.keep(kept.keyRecipe(), key, row, "");
    return key.equals(record.key())
        ? List.of(corrected)
        : List.of(corrected, kept.removal(record.key()));
  }
}
